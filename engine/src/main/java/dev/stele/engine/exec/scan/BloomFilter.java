package dev.stele.engine.exec.scan;

import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.util.List;

/** A Bloom filter in which a value sets three bits of one word. Immutable. */
final class BloomFilter {
  private static final int VALUES_PER_WORD = 4;

  private final long[] words;

  BloomFilter(Vector values, Scratch scratch) {
    words = new long[(int) (bytesFor(values.size()) / Long.BYTES)];
    Scratch.Mark mark = scratch.mark();
    for (int from = 0; from < values.size(); from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, values.size() - from);
      long[] hashes =
          VectorHash.of(Batch.slicing(List.of(values), from, count, scratch).column(0), scratch);
      for (int i = 0; i < count; i++) {
        words[word(hashes[i])] |= bits(hashes[i]);
      }
      scratch.release(mark);
    }
  }

  static long bytesFor(int values) {
    return 2L * Integer.highestOneBit(values / VALUES_PER_WORD + 8) * Long.BYTES;
  }

  /** Writes the rows whose value may be present, and returns their count. */
  int select(Vector values, int[] rows, Scratch scratch) {
    long[] hashes = VectorHash.of(values, scratch);
    int size = values.size();
    int count = 0;
    for (int i = 0; i < size; i++) {
      long missing = bits(hashes[i]) & ~words[word(hashes[i])];
      rows[count] = i;
      count += (int) (((missing - 1) & ~missing) >>> 63);
    }
    return count;
  }

  private int word(long hash) {
    return (int) (hash >>> 18) & (words.length - 1);
  }

  private static long bits(long hash) {
    return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12));
  }
}
