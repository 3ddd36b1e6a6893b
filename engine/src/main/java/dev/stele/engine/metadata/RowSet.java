package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Positions of rows in one segment. Immutable, and stored in Roaring's portable format. */
public final class RowSet {
  public static final RowSet EMPTY = new RowSet(new RoaringBitmap());

  private final RoaringBitmap rows;
  private final long size;

  private RowSet(RoaringBitmap rows) {
    this.rows = rows;
    this.size = rows.getLongCardinality();
  }

  /** Takes a bitmap over: the caller must not use it again. */
  public static RowSet of(RoaringBitmap rows) {
    rows.runOptimize();
    return rows.isEmpty() ? EMPTY : new RowSet(rows);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static RowSet fromBytes(byte[] bytes) {
    RoaringBitmap rows = new RoaringBitmap();
    try {
      rows.deserialize(ByteBuffer.wrap(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return of(rows);
  }

  @JsonValue
  byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
    rows.serialize(bytes);
    return bytes.array();
  }

  public long size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public boolean contains(int row) {
    return rows.contains(row);
  }

  /** How many rows lie from {@code from}, included, to {@code to}, excluded. */
  public int countBetween(int from, int to) {
    return (int) rows.rangeCardinality(from, to);
  }

  /** The rows in ascending order. */
  public PeekableIntIterator iterator() {
    return rows.getIntIterator();
  }

  public RowSet plus(RowSet other) {
    return other.isEmpty() ? this : new RowSet(RoaringBitmap.or(rows, other.rows));
  }

  public RowSet minus(RowSet other) {
    return isEmpty() || other.isEmpty() ? this : of(RoaringBitmap.andNot(rows, other.rows));
  }

  /** A copy that the caller may change. */
  public RoaringBitmap toBitmap() {
    return rows.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowSet set && rows.equals(set.rows);
  }

  @Override
  public int hashCode() {
    // Roaring's own hash depends on how the rows are encoded.
    return Long.hashCode(size);
  }

  @Override
  public String toString() {
    return rows.toString();
  }
}
