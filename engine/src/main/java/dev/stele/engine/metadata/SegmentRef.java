package dev.stele.engine.metadata;

import java.nio.ByteBuffer;

/**
 * A segment: a byte range of the file that it was built in, which the segments of one load may
 * share. The reference names it for good, wherever a replica keeps its bytes.
 *
 * @param checksum the CRC32C of all of its bytes
 */
public record SegmentRef(
    long tabletId, long fileId, long offset, long length, long rowCount, int checksum) {
  /** The size of the binary form, which is the components in their order. */
  public static final int BYTES = 5 * Long.BYTES + Integer.BYTES;

  public static SegmentRef read(ByteBuffer in) {
    return new SegmentRef(
        in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getInt());
  }

  public void write(ByteBuffer out) {
    out.putLong(tabletId).putLong(fileId).putLong(offset).putLong(length).putLong(rowCount);
    out.putInt(checksum);
  }
}
