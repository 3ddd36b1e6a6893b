package dev.stele.engine.vector;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a sort key, read as signed longs that ascend in the order wanted. A digit's {@code
 * flip} is XORed into each of them: all ones reverse the order.
 */
sealed interface SortDigit {
  /** Sets {@code out[i]} to the digit of {@code rows[i]}; only text has more than one depth. */
  void read(int[] rows, int from, int to, int depth, long[] out);

  /** The digits of a key, most significant first. */
  static List<SortDigit> of(RowSorter.Key key) {
    long flip = key.descending() ? -1 : 0;
    boolean[] nulls = key.values().nulls();
    List<SortDigit> digits = new ArrayList<>();
    if (nulls != null) {
      digits.add(new NullFlag(nulls, key.nullsFirst() ? -1 : 0));
    }
    switch (key.values()) {
      case LongVector longs -> digits.add(new Longs(longs.values(), nulls, flip));
      case Int128Vector wide -> {
        digits.add(new Longs(wide.high(), nulls, flip));
        digits.add(new Longs(wide.low(), nulls, flip ^ Long.MIN_VALUE));
      }
      case DoubleVector doubles -> digits.add(new Doubles(doubles, flip));
      case StringVector text -> digits.add(new Text(text, null, nulls, flip));
      case DictionaryVector coded ->
          digits.add(new Text(coded.dictionary(), coded.codes(), nulls, flip));
    }
    return digits;
  }

  /** Whether the row is NULL. The digits that follow it are the same in every NULL row. */
  final class NullFlag implements SortDigit {
    private final boolean[] nulls;
    private final long flip;

    NullFlag(boolean[] nulls, long flip) {
      this.nulls = nulls;
      this.flip = flip;
    }

    @Override
    public void read(int[] rows, int from, int to, int depth, long[] out) {
      for (int i = from; i < to; i++) {
        out[i] = (nulls[rows[i]] ? 1 : 0) ^ flip;
      }
    }
  }

  /** An integer, or half of one. */
  final class Longs implements SortDigit {
    private final long[] values;
    private final boolean @Nullable [] nulls;
    private final long flip;

    Longs(long[] values, boolean @Nullable [] nulls, long flip) {
      this.values = values;
      this.nulls = nulls;
      this.flip = flip;
    }

    @Override
    public void read(int[] rows, int from, int to, int depth, long[] out) {
      for (int i = from; i < to; i++) {
        int row = rows[i];
        out[i] = nulls != null && nulls[row] ? 0 : values[row] ^ flip;
      }
    }
  }

  /** A floating-point number. */
  record Doubles(DoubleVector vector, long flip) implements SortDigit {
    @Override
    public void read(int[] rows, int from, int to, int depth, long[] out) {
      double[] values = vector.values();
      for (int i = from; i < to; i++) {
        int row = rows[i];
        out[i] = vector.isNull(row) ? 0 : DoubleVector.sortable(values[row]) ^ flip;
      }
    }
  }

  /** Seven bytes of text at each depth; see {@link StringVector#sortDigit}. */
  final class Text implements SortDigit {
    private static final int WIDTH = 7;

    private final StringVector text;
    private final int @Nullable [] codes;
    private final boolean @Nullable [] nulls;
    private final long flip;

    Text(StringVector text, int @Nullable [] codes, boolean @Nullable [] nulls, long flip) {
      this.text = text;
      this.codes = codes;
      this.nulls = nulls;
      this.flip = flip ^ Long.MIN_VALUE;
    }

    @Override
    public void read(int[] rows, int from, int to, int depth, long[] out) {
      int skipped = depth * WIDTH;
      for (int i = from; i < to; i++) {
        int row = rows[i];
        int entry = codes == null ? row : codes[row];
        out[i] = (nulls != null && nulls[row] ? 0 : text.sortDigit(entry, skipped)) ^ flip;
      }
    }

    /** Whether the rows with this digit have bytes left for the next depth. */
    boolean continuesAfter(long digit) {
      return ((digit ^ flip) & 0xFF) > WIDTH;
    }
  }
}
