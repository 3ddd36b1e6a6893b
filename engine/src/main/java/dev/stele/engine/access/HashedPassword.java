package dev.stele.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A salted PBKDF2 hash of a password. Its text is the iterations, salt and hash, between colons.
 */
public final class HashedPassword {
  private static final int ITERATIONS = 210_000;
  private static final int HASH_BITS = 512;
  private static final int SALT_BYTES = 16;

  private HashedPassword() {}

  /** The text for a password. */
  public static String of(String password) {
    return text(password, ITERATIONS, newSalt());
  }

  /** A text that no password matches, though each takes the usual time to be refused. */
  static String unmatchable() {
    return ITERATIONS + ":" + HexFormat.of().formatHex(newSalt()) + ":";
  }

  static boolean matches(String hashed, String password) {
    if (password.isEmpty()) {
      return false;
    }
    String[] parts = hashed.split(":", 3);
    String again = text(password, Integer.parseInt(parts[0]), HexFormat.of().parseHex(parts[1]));
    return MessageDigest.isEqual(again.getBytes(UTF_8), hashed.getBytes(UTF_8));
  }

  /** A quick digest, by which a password that has matched is known again. It is never stored. */
  static String fingerprint(String hashed, String password) {
    try {
      byte[] both = (hashed + ":" + password).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(both));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  private static byte[] newSalt() {
    byte[] salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    return salt;
  }

  private static String text(String password, int iterations, byte[] salt) {
    try {
      byte[] hash =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
              .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, HASH_BITS))
              .getEncoded();
      return iterations
          + ":"
          + HexFormat.of().formatHex(salt)
          + ":"
          + HexFormat.of().formatHex(hash);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks PBKDF2", e);
    }
  }
}
