package dev.stele.client.arrow;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.api.type.NestedWriter;
import dev.stele.api.type.TypeKind;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects one column's values in Arrow's layout. The bulk methods append rows {@code [from, to)}
 * of their arrays, whose values must fit the column's type; what a NULL row holds is never sent.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer is allocated here.
public final class ColumnWriter {
  private static final boolean[] ONE_NULL = {true};

  private final TypeKind kind;
  private final int width;
  private final boolean hasOffsets;
  private final List<ColumnWriter> children;
  private final DataType type;
  private @Nullable ItemAppender items;
  private ByteBuffer validity = allocate(0);
  private ByteBuffer values = allocate(Integer.BYTES);
  private ByteBuffer text = allocate(0);
  private int textLength;
  private int size;
  private int nullCount;

  ColumnWriter(DataType type) {
    this.type = type;
    kind = type.kind();
    width = ArrowTypes.width(kind);
    hasOffsets = kind.isByteString();
    children =
        kind.isNested()
            ? ArrowTypes.children(type).stream()
                .map(child -> new ColumnWriter(child.type()))
                .toList()
            : List.of();
  }

  public DataType type() {
    return type;
  }

  /** Appends values of any type that is held as an integer. */
  public void appendLongs(long[] source, boolean @Nullable [] nulls, int from, int to) {
    ByteBuffer out = reserve(to - from);
    byte[] bytes = out.array();
    int at = size - from;
    switch (width) {
      case 0 -> {
        for (int i = from; i < to; i++) {
          setBit(out, at + i, source[i] != 0 && (nulls == null || !nulls[i]));
        }
      }
      case 1 -> {
        for (int i = from; i < to; i++) {
          bytes[at + i] = (byte) source[i];
        }
      }
      case 2 -> {
        for (int i = from; i < to; i++) {
          LittleEndian.putShort(bytes, (at + i) * 2, (short) source[i]);
        }
      }
      case 4 -> {
        for (int i = from; i < to; i++) {
          LittleEndian.putInt(bytes, (at + i) * 4, (int) source[i]);
        }
      }
      case 8 -> out.asLongBuffer().put(size, source, from, to - from);
      default -> {
        for (int i = from; i < to; i++) {
          putWide(out, at + i, source[i] >> 63, source[i]);
        }
      }
    }
    advance(nulls, from, to);
  }

  /** Appends DECIMAL or LARGEINT values, given as the halves of 128-bit integers. */
  public void appendInt128s(long[] high, long[] low, boolean @Nullable [] nulls, int from, int to) {
    ByteBuffer out = reserve(to - from);
    for (int i = from; i < to; i++) {
      putWide(out, size + i - from, high[i], low[i]);
    }
    advance(nulls, from, to);
  }

  public void appendDoubles(double[] source, boolean @Nullable [] nulls, int from, int to) {
    ByteBuffer out = reserve(to - from);
    if (kind == TypeKind.DOUBLE) {
      out.asDoubleBuffer().put(size, source, from, to - from);
    } else {
      for (int i = from; i < to; i++) {
        out.putFloat((size + i - from) * Float.BYTES, (float) source[i]);
      }
    }
    advance(nulls, from, to);
  }

  /** Appends slices of UTF-8, or nested values as {@link NestedWriter} encodes them. */
  public void appendTexts(
      byte[] bytes, int[] starts, int[] lengths, boolean @Nullable [] nulls, int from, int to) {
    if (kind.isNested()) {
      appendNested(bytes, starts, lengths, nulls, from, to);
      return;
    }
    ByteBuffer offsets = reserve(to - from);
    int end = textLength;
    // Slices that follow one another in the source are copied together.
    int runStart = 0;
    int runEnd = 0;
    for (int i = from; i < to; i++) {
      if (nulls == null || !nulls[i]) {
        if (starts[i] != runEnd) {
          putText(bytes, runStart, runEnd);
          runStart = starts[i];
        }
        runEnd = starts[i] + lengths[i];
        end = Math.addExact(end, lengths[i]);
      }
      offsets.putInt((size + i - from + 1) * Integer.BYTES, end);
    }
    putText(bytes, runStart, runEnd);
    advance(nulls, from, to);
  }

  /** Appends one value of a type that is held as an integer. */
  public void appendInteger(long value) {
    ByteBuffer out = reserve(1);
    switch (width) {
      case 0 -> setBit(out, size, value != 0);
      case 1 -> out.put(size, (byte) value);
      case 2 -> out.putShort(size * 2, (short) value);
      case 4 -> out.putInt(size * 4, (int) value);
      case 8 -> out.putLong(size * 8, value);
      default -> putWide(out, size, value >> 63, value);
    }
    advanceByOne();
  }

  public void appendText(String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    putText(bytes, 0, bytes.length);
    reserve(1).putInt((size + 1) * Integer.BYTES, textLength);
    advanceByOne();
  }

  /** Appends NULL, or one value of the column's type. */
  public void append(Literal literal) {
    if (literal.isNull()) {
      appendNull();
    } else if (kind.isText()) {
      appendText(literal.asString());
    } else if (kind.isNested()) {
      byte[] bytes = literal.asString().getBytes(StandardCharsets.UTF_8);
      appendNested(bytes, new int[] {0}, new int[] {bytes.length}, null, 0, 1);
    } else if (kind.isFloatingPoint()) {
      appendDoubles(new double[] {literal.asDouble()}, null, 0, 1);
    } else if (literal.value() instanceof BigInteger wide) {
      long[] high = {wide.shiftRight(Long.SIZE).longValue()};
      appendInt128s(high, new long[] {wide.longValue()}, null, 0, 1);
    } else {
      appendInteger(literal.asLong());
    }
  }

  /** Ends a nested row, whose items the children have taken. */
  void endNested(boolean @Nullable [] isNull) {
    if (kind != TypeKind.STRUCT) {
      reserve(1).putInt((size + 1) * Integer.BYTES, children.get(0).size);
    }
    advance(isNull, 0, 1);
  }

  List<ColumnWriter> children() {
    return children;
  }

  /** Adds this column, and then those in it, in the order of Arrow's field nodes. */
  void flattenTo(List<ColumnWriter> columns) {
    columns.add(this);
    children.forEach(child -> child.flattenTo(columns));
  }

  int size() {
    return size;
  }

  int nullCount() {
    return nullCount;
  }

  long bytes() {
    return (long) valueBytes(size) + textLength;
  }

  /** Adds views of the buffers to the list and empties the column, which will reuse them. */
  void drainTo(List<ByteBuffer> buffers) {
    buffers.add(validity.slice(0, nullCount == 0 ? 0 : bitmapBytes(size)));
    if (kind != TypeKind.STRUCT) {
      buffers.add(values.slice(0, valueBytes(size)));
    }
    if (kind.isText()) {
      buffers.add(text.slice(0, textLength));
    }
    size = 0;
    nullCount = 0;
    textLength = 0;
  }

  private void appendNull() {
    if (hasOffsets) {
      appendTexts(new byte[0], new int[1], new int[1], ONE_NULL, 0, 1);
    } else {
      appendLongs(new long[1], ONE_NULL, 0, 1);
    }
  }

  private void advanceByOne() {
    if (size % Byte.SIZE == 0) {
      advance(null, 0, 1);
    } else {
      size++;
    }
  }

  private void appendNested(
      byte[] bytes, int[] starts, int[] lengths, boolean @Nullable [] nulls, int from, int to) {
    if (items == null) {
      items = new ItemAppender(type, this);
    }
    for (int i = from; i < to; i++) {
      if (nulls != null && nulls[i]) {
        items.appendNull();
      } else {
        items.appendNested(bytes, starts[i], lengths[i]);
      }
    }
  }

  private ByteBuffer reserve(int rows) {
    values = grow(values, valueBytes(size + rows));
    return values;
  }

  private int valueBytes(int rows) {
    return width == 0 ? bitmapBytes(rows) : Math.multiplyExact(hasOffsets ? rows + 1 : rows, width);
  }

  private void putText(byte[] source, int from, int to) {
    text = grow(text, Math.addExact(textLength, to - from));
    System.arraycopy(source, from, text.array(), textLength, to - from);
    textLength += to - from;
  }

  private void putWide(ByteBuffer out, int row, long high, long low) {
    int at = row * width;
    out.putLong(at, low).putLong(at + 8, high);
    if (kind == TypeKind.LARGEINT) {
      out.putLong(at + 16, high >> 63).putLong(at + 24, high >> 63);
    }
  }

  /** Counts the rows just written, and marks and wipes the NULL ones. */
  private void advance(boolean @Nullable [] nulls, int from, int to) {
    int end = size + to - from;
    validity = grow(validity, bitmapBytes(end));
    fill(validity, bitmapBytes(size), bitmapBytes(end), (byte) -1);
    if (nulls != null) {
      int wiped = hasOffsets ? 0 : width;
      for (int i = from; i < to; i++) {
        if (nulls[i]) {
          int row = size + i - from;
          setBit(validity, row, false);
          fill(values, row * wiped, (row + 1) * wiped, (byte) 0);
          nullCount++;
        }
      }
    }
    size = end;
  }

  private static void fill(ByteBuffer buffer, int from, int to, byte value) {
    int base = buffer.arrayOffset();
    Arrays.fill(buffer.array(), base + from, base + to, value);
  }

  private static void setBit(ByteBuffer bitmap, int index, boolean set) {
    int mask = 1 << (index & 7);
    int bits = bitmap.get(index >>> 3);
    bitmap.put(index >>> 3, (byte) (set ? bits | mask : bits & ~mask));
  }

  private static int bitmapBytes(int bits) {
    return (bits + 7) >>> 3;
  }

  private static ByteBuffer grow(ByteBuffer buffer, int needed) {
    return needed <= buffer.capacity()
        ? buffer
        : allocate(Math.max(needed, buffer.capacity() * 2)).put(0, buffer, 0, buffer.capacity());
  }

  private static ByteBuffer allocate(int capacity) {
    return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
  }
}
