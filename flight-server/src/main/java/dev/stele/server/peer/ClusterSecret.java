package dev.stele.server.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** What all nodes of a cluster know and nobody else does. Only keys derived from it are kept. */
public final class ClusterSecret {
  public static final String VARIABLE = "STELE_CLUSTER_SECRET";

  static final int SIGNATURE_BYTES = 32;

  private static final String MAC = "HmacSHA256";

  /** Slows down guessing from a recorded handshake or a ticket. */
  private static final int STRETCHING_ROUNDS = 20_000;

  private final SecretKeySpec key;

  public ClusterSecret(String secret) {
    PBEKeySpec stretched =
        new PBEKeySpec(
            secret.toCharArray(),
            VARIABLE.getBytes(UTF_8),
            STRETCHING_ROUNDS,
            SIGNATURE_BYTES * Byte.SIZE);
    try {
      SecretKeyFactory factory = SecretKeyFactory.getInstance("PBKDF2With" + MAC);
      key = new SecretKeySpec(factory.generateSecret(stretched).getEncoded(), MAC);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The key with which every node of this cluster, and of no other, signs its tickets. */
  public byte[] ticketKey(String cluster) {
    return sign("ticket", cluster.getBytes(UTF_8));
  }

  /** A signature that is of no use for another purpose, or for other parts. */
  byte[] sign(String purpose, byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(MAC);
      mac.init(key);
      update(mac, purpose.getBytes(UTF_8));
      for (byte[] part : parts) {
        update(mac, part);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void update(Mac mac, byte[] part) {
    mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
    mac.update(part);
  }
}
