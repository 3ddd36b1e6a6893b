package dev.stele.engine.storage.file;

/** The folder that a file is in. It is the top bit of the file's id, and so never changes. */
public enum Tier {
  HOT,
  COLD;

  public static Tier of(long fileId) {
    return fileId < 0 ? COLD : HOT;
  }

  /** An id in this tier, with the other 63 bits as given. */
  public long fileId(long bits) {
    return this == COLD ? bits | Long.MIN_VALUE : bits & Long.MAX_VALUE;
  }
}
