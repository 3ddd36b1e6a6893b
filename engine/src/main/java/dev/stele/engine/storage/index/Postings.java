package dev.stele.engine.storage.index;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RoaringBitmapWriter;

/**
 * A set of rows.
 *
 * <pre>
 * unsigned  how many
 * then, if at most 64: for each an unsigned, its distance from the one before or else from row 0
 * otherwise: a section with a Roaring bitmap in its portable format
 * </pre>
 */
final class Postings {
  private static final int MOST_LISTED = 64;

  private Postings() {}

  /** Writes {@code rows[from..to)}, which ascend. */
  static void write(int[] rows, int from, int to, ByteSink out) {
    out.writeUnsigned(to - from);
    if (to - from <= MOST_LISTED) {
      for (int i = from; i < to; i++) {
        out.writeUnsigned(rows[i] - (i == from ? 0 : rows[i - 1]));
      }
      return;
    }
    RoaringBitmapWriter<RoaringBitmap> writer = RoaringBitmapWriter.writer().get();
    for (int i = from; i < to; i++) {
      writer.add(rows[i]);
    }
    RoaringBitmap bitmap = writer.get();
    ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(bytes);
    out.writeUnsigned(bytes.capacity());
    out.writeBytes(bytes.array(), 0, bytes.capacity());
  }

  static void skip(ByteSource in) {
    int count = in.readCount();
    if (count > MOST_LISTED) {
      in.readSection();
      return;
    }
    for (int i = 0; i < count; i++) {
      in.readUnsigned();
    }
  }

  /** Returns how many rows there are, and adds them unless that exceeds the limit. */
  static int read(ByteSource in, long limit, RoaringBitmap rows) {
    int count = in.readCount();
    if (count > limit) {
      return count;
    }
    if (count > MOST_LISTED) {
      rows.or(bitmap(in.readBuffer()));
      return count;
    }
    for (int i = 0, row = 0; i < count; i++) {
      row += in.readCount();
      rows.add(row);
    }
    return count;
  }

  private static RoaringBitmap bitmap(ByteBuffer bytes) {
    try {
      RoaringBitmap bitmap = new RoaringBitmap();
      bitmap.deserialize(bytes);
      return bitmap;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
