package dev.stele.engine.vector;

import dev.stele.api.expression.Literal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Builds a {@link StringVector} whose values lie end to end, in row order. */
public final class StringVectorBuilder extends VectorBuilder {
  private byte[] bytes = new byte[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];
  private int used;

  /** Appends a slice of valid UTF-8. */
  public void appendBytes(byte[] source, int start, int length) {
    reserve(1);
    put(size++, source, start, length);
  }

  /** Makes room for this many more bytes of text. */
  public void reserveBytes(long count) {
    if (count > bytes.length - used) {
      bytes = Arrays.copyOf(bytes, Capacity.grow(bytes.length, used + count));
    }
  }

  /** Whether a row has exactly these bytes. */
  public boolean holds(int row, byte[] source, int start, int length) {
    return Arrays.equals(
        bytes, starts[row], starts[row] + lengths[row], source, start, start + length);
  }

  @Override
  public StringVector build() {
    return new StringVector(size, bytes, starts, lengths, nulls);
  }

  @Override
  public void clear() {
    super.clear();
    used = 0;
  }

  @Override
  public long retainedBytes() {
    return bytes.length + 2L * starts.length * Integer.BYTES + nullBytes();
  }

  @Override
  void resize(int capacity) {
    starts = Arrays.copyOf(starts, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
  }

  @Override
  void copy(Vector vector) {
    if (vector instanceof StringVector text && liesEndToEnd(text)) {
      putAll(text);
      return;
    }
    for (int row = 0; row < vector.size(); row++) {
      put(size + row, vector, row);
    }
  }

  @Override
  void copy(Vector vector, int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      put(size + i - from, vector, rows[i]);
    }
  }

  @Override
  void appendValue(Literal literal) {
    byte[] text = literal.asString().getBytes(StandardCharsets.UTF_8);
    appendBytes(text, 0, text.length);
  }

  @Override
  void appendFiller() {
    appendBytes(bytes, 0, 0);
  }

  private static boolean liesEndToEnd(StringVector text) {
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    int row = 1;
    while (row < text.size() && starts[row] == starts[row - 1] + lengths[row - 1]) {
      row++;
    }
    return row == text.size() && text.nulls() == null;
  }

  private void putAll(StringVector text) {
    int count = text.size();
    int[] sourceStarts = text.starts();
    int first = sourceStarts[0];
    int shift = used - first;
    put(size, text.bytes(), first, sourceStarts[count - 1] + text.lengths()[count - 1] - first);
    System.arraycopy(text.lengths(), 0, lengths, size, count);
    for (int row = 0; row < count; row++) {
      starts[size + row] = sourceStarts[row] + shift;
    }
  }

  private void put(int position, Vector vector, int row) {
    StringVector text;
    int entry;
    if (vector instanceof DictionaryVector coded) {
      text = coded.dictionary();
      entry = coded.codes()[row];
    } else {
      text = (StringVector) vector;
      entry = row;
    }
    int length = vector.isNull(row) ? 0 : text.lengths()[entry];
    put(position, text.bytes(), text.starts()[entry], length);
  }

  private void put(int position, byte[] source, int start, int length) {
    reserveBytes(length);
    System.arraycopy(source, start, bytes, used, length);
    starts[position] = used;
    lengths[position] = length;
    used += length;
  }
}
