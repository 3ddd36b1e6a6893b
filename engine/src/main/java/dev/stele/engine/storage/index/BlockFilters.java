package dev.stele.engine.storage.index;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.BucketHash;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import java.io.IOException;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * A Bloom filter for each block of a segment. Each has the same power of two of buckets, and a
 * bucket is eight ints. The low bits of a value's hash choose a bucket, and its top 40 bits choose
 * one bit in each int. Page {@code p} of {@code n} has buckets {@code p}, {@code p + n} and so on
 * of all the blocks, so that one page answers for a value in the whole segment.
 *
 * <pre>
 * unsigned  the buckets that each block has in this page
 * int*      for each of them, for each block, the eight ints
 * </pre>
 */
record BlockFilters(IndexPages pages, int rowCount) implements SplitIndex.Blocks {
  static final int WORDS_PER_BUCKET = 8;

  private static final int BITS_PER_CHOICE = 5;
  private static final int LEAST_PAGE_WORDS = 512;

  private record Buckets(int perBlock, ByteSource words) implements IndexPages.Decoded {
    static Buckets read(ByteSource in, Scratch scratch) {
      return new Buckets(in.readCount(), in);
    }

    @Override
    public long retainedBytes() {
      return words.retainedBytes();
    }
  }

  static void add(int[] filter, long hash) {
    int at = ((int) hash * WORDS_PER_BUCKET) & (filter.length - 1);
    for (int word = 0; word < WORDS_PER_BUCKET; word++) {
      filter[at + word] |= bit(hash, word);
    }
  }

  static void write(int[][] filters, IndexOutput output) throws IOException {
    int buckets = filters[0].length / WORDS_PER_BUCKET;
    int allWords = filters.length * filters[0].length;
    int pageCount = Math.clamp(Integer.highestOneBit(allWords / LEAST_PAGE_WORDS), 1, buckets);
    ByteSink out = new ByteSink();
    for (int page = 0; page < pageCount; page++) {
      out.clear();
      out.writeUnsigned(buckets / pageCount);
      for (int bucket = page; bucket < buckets; bucket += pageCount) {
        for (int[] filter : filters) {
          for (int word = 0; word < WORDS_PER_BUCKET; word++) {
            out.writeInt(filter[bucket * WORDS_PER_BUCKET + word]);
          }
        }
      }
      output.add(out);
    }
  }

  @Override
  public RoaringBitmap rowsNear(List<Literal> values) {
    int blocks = Math.ceilDiv(rowCount, Batch.MAX_ROWS);
    int pageCount = pages.count();
    RoaringBitmap rows = new RoaringBitmap();
    for (Literal value : values) {
      long hash = BucketHash.of(value);
      Buckets page = pages.read((int) hash & (pageCount - 1), Buckets::read);
      int bucket = ((int) hash & (pageCount * page.perBlock() - 1)) / pageCount;
      for (int block = 0; block < blocks; block++) {
        if (holds(page.words(), (bucket * blocks + block) * WORDS_PER_BUCKET, hash)) {
          long first = (long) block * Batch.MAX_ROWS;
          rows.add(first, Math.min(first + Batch.MAX_ROWS, rowCount));
        }
      }
    }
    return rows;
  }

  private static boolean holds(ByteSource words, int at, long hash) {
    for (int word = 0; word < WORDS_PER_BUCKET; word++) {
      if ((words.peekInt(at + word) & bit(hash, word)) == 0) {
        return false;
      }
    }
    return true;
  }

  private static int bit(long hash, int word) {
    return 1 << (int) (hash >>> (Long.SIZE - BITS_PER_CHOICE * (word + 1)));
  }
}
