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
 * of all the blocks, so that one page answers for a value in the whole segment. It is stored bit by
 * bit, so that a search reads eight short runs however many the blocks are.
 *
 * <pre>
 * unsigned  the buckets that each block has in this page
 * int*      for each of them, for each of its 256 bits, that bit of each block; lowest bit first
 * int       zero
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
      filter[at + word] |= 1 << choice(hash, word);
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
        for (int word : slice(filters, bucket)) {
          out.writeInt(word);
        }
      }
      // Lets a reader take two ints at any bit.
      out.writeInt(0);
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
      for (int from = 0; from < blocks; from += Integer.SIZE) {
        int holding = -1 >>> Math.max(0, from + Integer.SIZE - blocks);
        for (int word = 0; word < WORDS_PER_BUCKET; word++) {
          int bit = (bucket * WORDS_PER_BUCKET + word) * Integer.SIZE + choice(hash, word);
          holding &= bitsAt(page.words(), bit * blocks + from);
        }
        for (; holding != 0; holding &= holding - 1) {
          long first = (long) (from + Integer.numberOfTrailingZeros(holding)) * Batch.MAX_ROWS;
          rows.add(first, Math.min(first + Batch.MAX_ROWS, rowCount));
        }
      }
    }
    return rows;
  }

  /** One bucket of all the filters: for each of its bits, that bit of each block. */
  private static int[] slice(int[][] filters, int bucket) {
    int[] sliced = new int[filters.length * WORDS_PER_BUCKET];
    for (int block = 0; block < filters.length; block++) {
      for (int word = 0; word < WORDS_PER_BUCKET; word++) {
        int bits = filters[block][bucket * WORDS_PER_BUCKET + word];
        for (; bits != 0; bits &= bits - 1) {
          int bit = word * Integer.SIZE + Integer.numberOfTrailingZeros(bits);
          int at = bit * filters.length + block;
          sliced[at / Integer.SIZE] |= 1 << at;
        }
      }
    }
    return sliced;
  }

  private static int bitsAt(ByteSource words, int bit) {
    int word = bit / Integer.SIZE;
    long low = Integer.toUnsignedLong(words.peekInt(word));
    return (int) ((low | (long) words.peekInt(word + 1) << Integer.SIZE) >>> (bit % Integer.SIZE));
  }

  private static int choice(long hash, int word) {
    return (int) (hash >>> (Long.SIZE - BITS_PER_CHOICE * (word + 1))) & (Integer.SIZE - 1);
  }
}
