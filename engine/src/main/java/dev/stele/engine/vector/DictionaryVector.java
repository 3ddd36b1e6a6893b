package dev.stele.engine.vector;

import org.jspecify.annotations.Nullable;

/**
 * Text as codes into a dictionary. The dictionary holds no NULL, never changes and never lives in
 * scratch space, so work done for its entries may be kept for as long as the same dictionary object
 * keeps arriving. It may be of any size, repeat an entry and have entries that no row uses.
 */
public final class DictionaryVector extends Vector {
  private final int[] codes;
  private final StringVector dictionary;

  public DictionaryVector(
      int size, int[] codes, StringVector dictionary, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.codes = codes;
    this.dictionary = dictionary;
  }

  public int[] codes() {
    return codes;
  }

  public StringVector dictionary() {
    return dictionary;
  }

  @Override
  public DictionaryVector with(int size, boolean @Nullable [] nulls) {
    return new DictionaryVector(size, codes, dictionary, nulls);
  }

  @Override
  public DictionaryVector gather(int[] rows, int count, Scratch scratch) {
    return new DictionaryVector(
        count,
        Gather.ints(codes, rows, count, scratch),
        dictionary,
        Nulls.gather(nulls(), rows, count, scratch));
  }

  @Override
  public long retainedBytes() {
    return (long) codes.length * Integer.BYTES + nullBytes();
  }

  @Override
  Object boxed(int row) {
    return dictionary.boxed(codes[row]);
  }
}
