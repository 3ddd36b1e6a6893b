package dev.stele.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.concurrent.Semaphore;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A salted PBKDF2 hash. A success is remembered as a quick digest, so that each HTTP request does
 * not pay for the slow hash; a wrong guess always pays.
 */
final class HashedPassword implements Credential {
  private static final int ITERATIONS = 210_000;
  private static final int HASH_BITS = 512;
  private static final int SALT_BYTES = 16;

  private final byte[] salt = new byte[SALT_BYTES];
  private final byte[] hash;

  /** Keeps a flood of wrong guesses to one core. */
  private final Semaphore hashing = new Semaphore(1, true);

  private volatile byte @Nullable [] accepted;

  HashedPassword(String password) {
    new SecureRandom().nextBytes(salt);
    hash = slowHash(password);
  }

  @Override
  public boolean matches(String password) {
    byte[] digest = quickDigest(password);
    if (MessageDigest.isEqual(digest, accepted)) {
      return true;
    }
    hashing.acquireUninterruptibly();
    try {
      boolean matches =
          MessageDigest.isEqual(digest, accepted)
              || MessageDigest.isEqual(slowHash(password), hash);
      if (matches) {
        accepted = digest;
      }
      return matches;
    } finally {
      hashing.release();
    }
  }

  private byte[] slowHash(String password) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
          .generateSecret(new PBEKeySpec(password.toCharArray(), salt, ITERATIONS, HASH_BITS))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks PBKDF2", e);
    }
  }

  private byte[] quickDigest(String password) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(salt);
      return digest.digest(password.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks SHA-256", e);
    }
  }
}
