package dev.stele.engine.cluster;

/** The size of the disk under a node's main data folder, and how much of it is left. */
public record DiskSpace(long totalBytes, long freeBytes) {
  public static final DiskSpace UNKNOWN = new DiskSpace(0, 0);
}
