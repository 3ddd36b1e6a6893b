package dev.stele.engine.vector;

import org.jspecify.annotations.Nullable;

/** A page of dictionary codes, each in as few whole bytes as the dictionary needs. */
public final class PackedCodes implements Page {
  private final int size;
  private final NarrowInts codes;
  private final StringVector dictionary;
  private final boolean @Nullable [] nulls;

  private PackedCodes(DictionaryVector vector, NarrowInts codes) {
    this.size = vector.size();
    this.codes = codes;
    this.dictionary = vector.dictionary();
    this.nulls = vector.nulls();
  }

  static PackedCodes of(DictionaryVector vector) {
    return new PackedCodes(
        vector, NarrowInts.of(vector.codes(), vector.size(), vector.dictionary().size() - 1));
  }

  @Override
  public DictionaryVector read(Scratch scratch) {
    return new DictionaryVector(size, codes.read(scratch.ints()), dictionary, nulls);
  }

  @Override
  public DictionaryVector gather(int[] rows, int count, Scratch scratch) {
    return new DictionaryVector(
        count,
        codes.gather(rows, count, scratch.ints()),
        dictionary,
        Nulls.gather(nulls, rows, count, scratch));
  }

  @Override
  public long retainedBytes() {
    return codes.retainedBytes() + (nulls == null ? 0 : nulls.length);
  }
}
