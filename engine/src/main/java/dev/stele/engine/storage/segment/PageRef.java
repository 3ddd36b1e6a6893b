package dev.stele.engine.storage.segment;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import java.util.zip.CRC32C;

/**
 * Where a page is, and its checksum. Keeping that apart from the page also catches a sound page in
 * the wrong place.
 *
 * <pre>
 * unsigned  offset from the start of the segment
 * unsigned  length
 * int       CRC32C of the stored bytes
 * </pre>
 */
record PageRef(long offset, int length, int checksum) {
  static PageRef read(ByteSource in) {
    return new PageRef(in.readUnsigned(), in.readCount(), in.readInt());
  }

  static int checksum(byte[] bytes, int start, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, start, length);
    return (int) crc.getValue();
  }

  void write(ByteSink out) {
    out.writeUnsigned(offset);
    out.writeUnsigned(length);
    out.writeInt(checksum);
  }
}
