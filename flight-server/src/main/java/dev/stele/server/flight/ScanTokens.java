package dev.stele.server.flight;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.statement.PortableQuery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Signs and checks tickets. A ticket is {@code scan1.TOKEN.SIGNATURE}: a token's JSON and the
 * HMAC-SHA256 of what precedes the last dot, both in URL-safe Base64. Every node of a cluster has
 * the same key.
 */
final class ScanTokens {
  static final String PREFIX = "scan1.";

  private static final String ALGORITHM = "HmacSHA256";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final SecretKeySpec key;

  /**
   * The right to read a part of a result.
   *
   * @param badge that of the user it was issued to
   * @param planner the node that issued it
   * @param lease names the hold on the snapshot, which all the parts share
   * @param snapshot the snapshot's commit sequence; 0 if the result reads none
   * @param tablets none for the whole result
   * @param query a {@link #pack packed} query; null if only the planner can give the rows
   */
  record ScanToken(
      String badge,
      long planner,
      String lease,
      long snapshot,
      List<Long> tablets,
      @Nullable String query) {}

  ScanTokens(byte[] secret) {
    key = new SecretKeySpec(secret, ALGORITHM);
  }

  static byte[] randomKey() {
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    return secret;
  }

  /** A query as gzipped JSON in Base64, since each of a result's tickets repeats it. */
  static String pack(PortableQuery query) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(Json.write(query));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return BASE64.encodeToString(bytes.toByteArray());
  }

  static PortableQuery unpack(String packed) {
    byte[] bytes = Base64.getUrlDecoder().decode(packed);
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return Json.read(in.readAllBytes(), PortableQuery.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
        "The ticket was changed, or was not issued by this cluster." + " Run the query again.");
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
