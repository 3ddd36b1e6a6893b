package dev.stele.engine.exec.hash;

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
          (entries.size() <= EAGER_DICTIONARY_SIZE ? small : large).learn(entries, codes, size);
      for (int i = 0; i < size; i++) {
        numbers[i] = known[codes[i]];
      }
    } else {
      StringVector plain = (StringVector) text;
      int[] starts = plain.starts();
      int[] lengths = plain.lengths();
      for (int i = 0; i < size; i++) {
        // A join repeats a row's slice for each of its matches.
        boolean repeated = i > 0 && starts[i] == starts[i - 1] && lengths[i] == lengths[i - 1];
        numbers[i] = repeated ? numbers[i - 1] : number(plain, i);
      }
    }
    return new LongVector(size, numbers, null, add ? 0 : StringPool.ABSENT, pool.size() - 1L);
  }

  private int number(StringVector text, int row) {
    return pool.number(text.bytes(), text.starts()[row], text.lengths()[row], add);
  }

  /** The numbers of the latest dictionary's entries, as far as rows have used them. */
  private final class Entries {
    private @Nullable StringVector dictionary;
    private int[] entryNumbers = new int[0];
    private int unknownEntries;

    @SuppressWarnings("ReferenceEquality") // Dictionaries are told apart by identity.
    int[] learn(StringVector entries, int[] codes, int size) {
      if (entries != dictionary) {
        dictionary = entries;
        unknownEntries = entries.size();
        entryNumbers = new int[unknownEntries];
        Arrays.fill(entryNumbers, UNKNOWN);
        for (int entry = 0;
            entries.size() <= EAGER_DICTIONARY_SIZE && unknownEntries > 0;
            entry++) {
          learn(entries, entry);
        }
      }
      for (int i = 0; i < size && unknownEntries > 0; i++) {
        if (entryNumbers[codes[i]] == UNKNOWN) {
          learn(entries, codes[i]);
        }
      }
      return entryNumbers;
    }

    private void learn(StringVector entries, int entry) {
      entryNumbers[entry] = number(entries, entry);
      unknownEntries--;
    }
  }
}
