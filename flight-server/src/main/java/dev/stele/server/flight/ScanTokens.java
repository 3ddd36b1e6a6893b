package dev.stele.server.flight;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Signs and checks tickets. A ticket is {@code scan1.TOKEN.SIGNATURE}: a token's JSON and the
 * HMAC-SHA256 of what precedes the last dot, both in URL-safe Base64. The key lasts as long as the
 * process, as the leases do.
 */
final class ScanTokens {
  static final String PREFIX = "scan1.";

  private static final String ALGORITHM = "HmacSHA256";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final SecretKeySpec key;

  /**
   * The right to read a part of a result.
   *
   * @param lease names the plan and the snapshot, which the server keeps
   * @param snapshot the snapshot's commit sequence; 0 if the result reads none
   * @param tablets none for the whole result
   */
  record ScanToken(String user, String lease, long snapshot, List<Long> tablets) {}

  ScanTokens() {
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    key = new SecretKeySpec(secret, ALGORITHM);
  }

  String sign(ScanToken token) {
    return withSignature(PREFIX + BASE64.encodeToString(Json.write(token)));
  }

  ScanToken verify(String ticket) {
    String signed = ticket.substring(0, Math.max(ticket.lastIndexOf('.'), 0));
    if (!MessageDigest.isEqual(bytes(withSignature(signed)), bytes(ticket))) {
      throw invalid();
    }
    return Json.read(
        Base64.getUrlDecoder().decode(signed.substring(PREFIX.length())), ScanToken.class);
  }

  static SteleException invalid() {
    return new SteleException(
        ErrorCode.INVALID_TICKET,
        "The ticket was changed, or was not issued by this server since it started."
            + " Run the query again.");
  }

  private String withSignature(String text) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return text + "." + BASE64.encodeToString(mac.doFinal(bytes(text)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
