package dev.stele.engine.vector;

import dev.stele.api.table.BucketHash;
import java.util.List;

/** Computes {@link BucketHash} for whole vectors; routing, hash tables and sketches all use it. */
public final class VectorHash {
  private VectorHash() {}

  /** The hash of each row of one or more batch-sized columns. */
  public static long[] ofRows(List<Vector> columns, Scratch scratch) {
    long[] hashes = of(columns.getFirst(), scratch);
    int size = columns.getFirst().size();
    for (int column = 1; column < columns.size(); column++) {
      long[] next = of(columns.get(column), scratch);
      for (int i = 0; i < size; i++) {
        hashes[i] = BucketHash.combine(hashes[i], next[i]);
      }
    }
    return hashes;
  }

  /** The hash of each value of a batch-sized vector. */
  public static long[] of(Vector vector, Scratch scratch) {
    int size = vector.size();
    long[] hashes = scratch.longs();
    switch (vector) {
      case LongVector longs -> hashLongs(longs.values(), size, hashes);
      case Int128Vector wide -> hashInt128s(wide.high(), wide.low(), size, hashes);
      case DoubleVector doubles -> hashDoubles(doubles.values(), size, hashes);
      case DictionaryVector coded when coded.dictionary().size() < size -> {
        hashStrings(coded.dictionary(), hashes);
        hashes = Gather.longs(hashes, coded.codes(), size, scratch);
      }
      case DictionaryVector _, StringVector _ ->
          hashStrings(StringVector.flatten(vector, scratch), hashes);
    }
    boolean[] nulls = vector.nulls();
    if (nulls != null) {
      for (int i = 0; i < size; i++) {
        hashes[i] = nulls[i] ? BucketHash.OF_NULL : hashes[i];
      }
    }
    return hashes;
  }

  private static void hashLongs(long[] values, int size, long[] hashes) {
    for (int i = 0; i < size; i++) {
      hashes[i] = BucketHash.ofLong(values[i]);
    }
  }

  private static void hashInt128s(long[] high, long[] low, int size, long[] hashes) {
    for (int i = 0; i < size; i++) {
      hashes[i] = BucketHash.ofInt128(high[i], low[i]);
    }
  }

  private static void hashDoubles(double[] values, int size, long[] hashes) {
    for (int i = 0; i < size; i++) {
      hashes[i] = BucketHash.ofDouble(values[i]);
    }
  }

  private static void hashStrings(StringVector text, long[] hashes) {
    byte[] bytes = text.bytes();
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    int size = text.size();
    for (int i = 0; i < size; i++) {
      hashes[i] = BucketHash.ofBytes(bytes, starts[i], lengths[i]);
    }
  }
}
