package dev.stele.engine.exec.hash;

import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Replaces text by its number in a pool, looking each dictionary entry up only once. */
final class TextCoder {
  private static final int UNKNOWN = -2;
  private static final int EAGER_DICTIONARY_SIZE = 256;

  private final StringPool pool;
  private final boolean add;

  // Apart, because an outer join's NULLs come with a tiny dictionary between its matches.
  private final Entries small = new Entries();
  private final Entries large = new Entries();

  TextCoder(StringPool pool, boolean add) {
    this.pool = pool;
    this.add = add;
  }

  LongVector encode(Vector text, Scratch scratch) {
    int size = text.size();
    long[] numbers = scratch.longs();
    if (text instanceof DictionaryVector coded) {
      int[] codes = coded.codes();
      StringVector entries = coded.dictionary();
      int[] known =
          (entries.size() <= EAGER_DICTIONARY_SIZE ? small : large)
              .learn(entries, codes, size, scratch);
      for (int i = 0; i < size; i++) {
        numbers[i] = known[codes[i]];
      }
    } else {
      encodePlain((StringVector) text, numbers, scratch);
    }
    return new LongVector(size, numbers, null, add ? 0 : StringPool.ABSENT, pool.size() - 1L);
  }

  /** A join repeats a row's slice for each of its matches, and only the first is looked up. */
  private void encodePlain(StringVector text, long[] numbers, Scratch scratch) {
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    Scratch.Mark mark = scratch.mark();
    int[] firsts = scratch.ints();
    firsts[0] = 0;
    numbers[0] = 0;
    int last = 0;
    for (int i = 1; i < text.size(); i++) {
      int change = (starts[i] ^ starts[i - 1]) | (lengths[i] ^ lengths[i - 1]);
      last += -change >>> 31;
      firsts[last] = i;
      numbers[i] = last;
    }
    int[] found = scratch.ints();
    pool.number(text, firsts, Math.min(last + 1, text.size()), add, found);
    for (int i = 0; i < text.size(); i++) {
      numbers[i] = found[(int) numbers[i]];
    }
    scratch.release(mark);
  }

  /** The numbers of the latest dictionary's entries, as far as rows have used them. */
  private final class Entries {
    private @Nullable StringVector dictionary;
    private int[] entryNumbers = new int[0];
    private int unknownEntries;

    @SuppressWarnings("ReferenceEquality") // Dictionaries are told apart by identity.
    int[] learn(StringVector entries, int[] codes, int size, Scratch scratch) {
      if (entries != dictionary) {
        dictionary = entries;
        unknownEntries = entries.size();
        entryNumbers = new int[unknownEntries];
        Arrays.fill(entryNumbers, UNKNOWN);
        if (entries.size() <= EAGER_DICTIONARY_SIZE) {
          pool.number(entries, Batch.allRows(), entries.size(), add, entryNumbers);
          unknownEntries = 0;
        }
      }
      if (unknownEntries > 0) {
        learnUsed(entries, codes, size, scratch);
      }
      return entryNumbers;
    }

    private void learnUsed(StringVector entries, int[] codes, int size, Scratch scratch) {
      Scratch.Mark mark = scratch.mark();
      int[] wanted = scratch.ints();
      int count = 0;
      for (int i = 0; i < size; i++) {
        if (entryNumbers[codes[i]] == UNKNOWN) {
          entryNumbers[codes[i]] = StringPool.ABSENT;
          wanted[count++] = codes[i];
        }
      }
      int[] found = scratch.ints();
      pool.number(entries, wanted, count, add, found);
      for (int i = 0; i < count; i++) {
        entryNumbers[wanted[i]] = found[i];
      }
      unknownEntries -= count;
      scratch.release(mark);
    }
  }
}
