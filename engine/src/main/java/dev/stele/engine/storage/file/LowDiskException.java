package dev.stele.engine.storage.file;

import java.io.IOException;

/** A file was refused for lack of room. Nothing is wrong with the disk, and another node may do. */
public final class LowDiskException extends IOException {
  private static final long serialVersionUID = 1;

  LowDiskException(String message) {
    super(message);
  }

  /** Messages quote an IOException whole, and this one needs no class name to be understood. */
  @Override
  @SuppressWarnings("OverrideThrowableToString")
  public String toString() {
    return String.valueOf(getMessage());
  }
}
