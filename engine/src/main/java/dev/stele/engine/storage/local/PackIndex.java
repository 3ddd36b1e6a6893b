package dev.stele.engine.storage.local;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * The end of a pack file, which says what segments come before it. All is little-endian.
 *
 * <pre>
 * long  generation
 * for each segment:
 *   long  its position in this file
 *   long  tablet id, file id, offset, length and rows, as in its reference
 *   int   its checksum
 * int   the format's version
 * int   the index's length, up to and including this field
 * int   CRC32C of those bytes
 * int   the bytes "STPK"
 * </pre>
 *
 * @param generation above that of every pack that the node had when it began this one
 */
record PackIndex(long generation, Map<SegmentRef, Long> positions) {
  private static final int VERSION = 1;
  private static final int MAGIC = 'S' | ('T' << 8) | ('P' << 16) | ('K' << 24);
  private static final int ENTRY_BYTES = Long.BYTES + SegmentRef.BYTES;
  private static final int TRAILER_BYTES = 4 * Integer.BYTES;
  private static final int UNCHECKED_BYTES = 2 * Integer.BYTES;

  /** Fails with an IOException if the file was never finished, or its index is damaged. */
  static PackIndex read(SegmentFiles files, long fileId) throws IOException {
    ByteBuffer in = readChecked(files, fileId);
    long generation = in.getLong();
    Map<SegmentRef, Long> positions = new HashMap<>();
    while (in.remaining() >= ENTRY_BYTES) {
      long position = in.getLong();
      positions.put(SegmentRef.read(in), position);
    }
    return new PackIndex(generation, positions);
  }

  /** The bytes of a sound index. It fails as {@link #read} does. */
  static ByteBuffer readChecked(SegmentFiles files, long fileId) throws IOException {
    long size = files.size(fileId);
    ByteBuffer trailer = read(files, fileId, Math.max(0, size - TRAILER_BYTES), TRAILER_BYTES);
    int version = trailer.getInt();
    int length = trailer.getInt();
    int checksum = trailer.getInt();
    long start = size - UNCHECKED_BYTES - length;
    if (trailer.getInt() != MAGIC || length < TRAILER_BYTES || start < 0) {
      throw new IOException("It does not end with an index");
    }
    ByteBuffer in = read(files, fileId, start, length);
    if (checksum(in.slice(0, length)) != checksum) {
      throw new IOException("Its index fails its checksum");
    }
    if (version != VERSION) {
      throw new SteleException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "%s has format version %d, and this release reads version %d. Use a newer one."
              .formatted(files.describe(fileId), version, VERSION));
    }
    return in;
  }

  byte[] bytes() {
    ByteBuffer out =
        ByteBuffer.allocate(Long.BYTES + positions.size() * ENTRY_BYTES + TRAILER_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(generation);
    positions.forEach((segment, position) -> segment.write(out.putLong(position)));
    int length = out.capacity() - UNCHECKED_BYTES;
    out.putInt(VERSION).putInt(length);
    return out.putInt(checksum(out.slice(0, length))).putInt(MAGIC).array();
  }

  private static ByteBuffer read(SegmentFiles files, long fileId, long offset, int length)
      throws IOException {
    byte[] bytes = new byte[length];
    files.read(fileId, offset, bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
