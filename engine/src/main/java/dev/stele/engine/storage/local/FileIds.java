package dev.stele.engine.storage.local;

import dev.stele.engine.storage.file.Tier;
import java.security.SecureRandom;

/**
 * A file's id is its {@link Tier}, a bit that marks packs, and 62 random bits. No counter has to
 * survive a crash, or be shared between nodes, for ids never to come again.
 */
public final class FileIds {
  private static final long PACK = 1L << 62;
  private static final SecureRandom RANDOM = new SecureRandom();

  private FileIds() {}

  /** For a file in which segments are built, and which their references name. */
  public static long newOriginal() {
    return RANDOM.nextLong() & (PACK - 1);
  }

  static long newPack(Tier tier) {
    return tier.fileId(newOriginal() | PACK);
  }

  static boolean isPack(long fileId) {
    return (fileId & PACK) != 0;
  }
}
