package dev.stele.engine.function.cast;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Writes a batch of computed text into scratch space, one row after another. */
public final class TextWriter {
  private static final int MAX_BATCH_BYTES = 256 << 20;

  private final Scratch scratch;
  private final int[] starts;
  private final int[] lengths;
  private byte[] bytes;
  private int rows;
  private int rowStart;
  private int used;

  public TextWriter(Scratch scratch) {
    this.scratch = scratch;
    this.starts = scratch.ints();
    this.lengths = scratch.ints();
    this.bytes = scratch.bytes(0);
  }

  public void append(byte[] source, int start, int length) {
    int at = extend(length);
    System.arraycopy(source, start, bytes, at, length);
  }

  public void append(StringVector text, int row) {
    append(text.bytes(), text.starts()[row], text.lengths()[row]);
  }

  public void append(String text) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    append(encoded, 0, encoded.length);
  }

  /** Lengthens the row, and returns where in {@link #bytes} the caller is to write. */
  public int extend(long length) {
    if (length > bytes.length - used || length > MAX_BATCH_BYTES - used) {
      grow(length);
    }
    int at = used;
    used += (int) length;
    return at;
  }

  /** The text so far; {@link #extend} may replace the array. */
  public byte[] bytes() {
    return bytes;
  }

  public void endRow() {
    starts[rows] = rowStart;
    lengths[rows++] = used - rowStart;
    rowStart = used;
  }

  public StringVector finish(boolean @Nullable [] nulls) {
    return new StringVector(rows, bytes, starts, lengths, nulls);
  }

  private void grow(long length) {
    if (length > MAX_BATCH_BYTES - used) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A function cannot make more than 256 MB of text for one batch of up to 4096 rows");
    }
    byte[] larger = scratch.bytes((int) Math.min(MAX_BATCH_BYTES, 2 * (used + length)));
    System.arraycopy(bytes, 0, larger, 0, used);
    bytes = larger;
  }
}
