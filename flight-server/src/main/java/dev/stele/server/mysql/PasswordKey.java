package dev.stele.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/** The RSA key to which clients that have no TLS encrypt their passwords. Thread-safe. */
final class PasswordKey {
  private static final int BITS = 2048;

  /** Made at first use, which few servers come to. */
  private @Nullable KeyPair pair;

  byte[] publicPem() {
    Base64.Encoder lines = Base64.getMimeEncoder(64, new byte[] {'\n'});
    return "-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----\n"
        .formatted(lines.encodeToString(pair().getPublic().getEncoded()))
        .getBytes(UTF_8);
  }

  /** The password, and the zero that ends it. The client mixed the nonce in before encrypting. */
  byte[] decrypt(byte[] secret, byte[] nonce) {
    try {
      Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
      cipher.init(Cipher.DECRYPT_MODE, pair().getPrivate());
      byte[] password = cipher.doFinal(secret);
      for (int i = 0; i < password.length; i++) {
        password[i] ^= nonce[i % nonce.length];
      }
      return password;
    } catch (GeneralSecurityException _) {
      throw Packet.malformed("the password is not encrypted to this server's key");
    }
  }

  private synchronized KeyPair pair() {
    if (pair == null) {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(BITS);
        pair = generator.generateKeyPair();
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("Every JDK has RSA", e);
      }
    }
    return pair;
  }
}
