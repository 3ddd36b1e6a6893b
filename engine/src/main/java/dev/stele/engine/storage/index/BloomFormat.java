package dev.stele.engine.storage.index;

import dev.stele.api.type.DataType;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.io.IOException;
import java.util.Arrays;

/** Builds {@link BlockFilters}, with about 16 bits for each distinct value of the fullest block. */
record BloomFormat() implements IndexFormat {
  private static final int VALUES_PER_BUCKET = 16;

  /** Halving a filter with this share of its bits set leaves it as full as one of planned size. */
  private static final double SPARSE = 0.22;

  @Override
  public String signature() {
    return "bloom";
  }

  @Override
  public long workBytes(long rows, long textBytes) {
    return rows * 3;
  }

  @Override
  public void write(Vector values, int[] order, IndexOutput output, Scratch scratch)
      throws IOException {
    int needed = Math.ceilDiv(Math.min(order.length, Batch.MAX_ROWS), VALUES_PER_BUCKET);
    int words = Integer.highestOneBit(2 * needed - 1) * BlockFilters.WORDS_PER_BUCKET;
    int[][] filters = new int[Math.ceilDiv(order.length, Batch.MAX_ROWS)][words];
    Scratch.Mark mark = scratch.mark();
    for (int block = 0; block < filters.length; block++) {
      int size = Math.min(Batch.MAX_ROWS, order.length - block * Batch.MAX_ROWS);
      int[] rows = scratch.ints();
      System.arraycopy(order, block * Batch.MAX_ROWS, rows, 0, size);
      long[] hashes = VectorHash.of(values.gather(rows, size, scratch), scratch);
      for (int i = 0; i < size; i++) {
        BlockFilters.add(filters[block], hashes[i]);
      }
      scratch.release(mark);
    }
    while (filters[0].length > BlockFilters.WORDS_PER_BUCKET
        && Arrays.stream(filters).allMatch(BloomFormat::isSparse)) {
      Arrays.setAll(filters, block -> halve(filters[block]));
    }
    BlockFilters.write(filters, output);
  }

  @Override
  public SplitIndex open(IndexPages pages, DataType type, int rowCount) {
    return new BlockFilters(pages, rowCount);
  }

  private static boolean isSparse(int[] filter) {
    return Arrays.stream(filter).map(Integer::bitCount).sum()
        <= SPARSE * filter.length * Integer.SIZE;
  }

  private static int[] halve(int[] filter) {
    int[] half = new int[filter.length / 2];
    Arrays.setAll(half, word -> filter[word] | filter[word + half.length]);
    return half;
  }
}
