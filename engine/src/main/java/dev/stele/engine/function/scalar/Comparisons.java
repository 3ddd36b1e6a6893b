package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The loops that compare vectors. They pay no attention to NULLs. */
final class Comparisons {
  /** The outcomes of a comparison, as bits of the set that an operator accepts. */
  static final int BELOW = 1;

  static final int SAME = 2;
  static final int ABOVE = 4;

  private Comparisons() {}

  static int outcomes(String operator) {
    return switch (operator) {
      case Operators.LESS -> BELOW;
      case Operators.LESS_OR_EQUAL -> BELOW | SAME;
      case Operators.GREATER -> ABOVE;
      case Operators.GREATER_OR_EQUAL -> ABOVE | SAME;
      case Operators.NOT_EQUAL -> BELOW | ABOVE;
      default -> SAME;
    };
  }

  static Condition.Unary withLiteral(String operator, Literal literal) {
    if (operator.equals(Operators.NOT_EQUAL)) {
      Condition equal = withLiteral(Operators.EQUAL, literal);
      return (in, out) ->
          Selections.complement(out, equal.select(in, out), in.size(), out, in.scratch());
    }
    if (!literal.type().kind().isByteString()) {
      return Interval.of(operator, literal);
    }
    byte[] text = literal.asString().getBytes(StandardCharsets.UTF_8);
    int accepted = outcomes(operator);
    return accepted == SAME
        ? (in, out) -> selectEqual(in.text(0), text, out)
        : (in, out) -> selectOrdered(in.text(0), text, accepted, out);
  }

  static int select(Vector left, Vector right, int accepted, int[] out, Scratch scratch) {
    if (left instanceof StringVector || left instanceof DictionaryVector) {
      return selectText(
          StringVector.flatten(left, scratch), StringVector.flatten(right, scratch), accepted, out);
    }
    if (left instanceof Int128Vector || right instanceof Int128Vector) {
      return selectWide(
          Int128Vector.widen(left, scratch), Int128Vector.widen(right, scratch), accepted, out);
    }
    long[] a = LongVector.sortable(left, scratch).values();
    long[] b = LongVector.sortable(right, scratch).values();
    int size = left.size();
    return switch (accepted) {
      case BELOW -> selectLess(a, b, size, 0, out);
      case ABOVE | SAME -> selectLess(a, b, size, 1, out);
      case ABOVE -> selectLess(b, a, size, 0, out);
      case BELOW | SAME -> selectLess(b, a, size, 1, out);
      default -> selectDifferent(a, b, size, accepted == SAME ? 1 : 0, out);
    };
  }

  private static int selectLess(long[] left, long[] right, int size, int invert, int[] out) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      long a = left[i];
      long b = right[i];
      long difference = a - b;
      // The sign of the difference, corrected where the subtraction overflowed.
      long less = difference ^ ((a ^ b) & (difference ^ a));
      out[count] = i;
      count += (int) (less >>> 63) ^ invert;
    }
    return count;
  }

  private static int selectDifferent(long[] left, long[] right, int size, int invert, int[] out) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      long bits = left[i] ^ right[i];
      out[count] = i;
      count += (int) ((bits | -bits) >>> 63) ^ invert;
    }
    return count;
  }

  private static int selectWide(Int128Vector a, Int128Vector b, int accepted, int[] out) {
    int count = 0;
    for (int i = 0; i < a.size(); i++) {
      out[count] = i;
      count +=
          accepts(accepted, Int128Vector.compare(a.high()[i], a.low()[i], b.high()[i], b.low()[i]));
    }
    return count;
  }

  private static int selectText(StringVector left, StringVector right, int accepted, int[] out) {
    int count = 0;
    for (int i = 0; i < left.size(); i++) {
      out[count] = i;
      count += accepts(accepted, left.compare(i, right, i));
    }
    return count;
  }

  private static int selectOrdered(StringVector values, byte[] text, int accepted, int[] out) {
    byte[] bytes = values.bytes();
    int count = 0;
    for (int i = 0; i < values.size(); i++) {
      int start = values.starts()[i];
      int end = start + values.lengths()[i];
      out[count] = i;
      count += accepts(accepted, Arrays.compareUnsigned(bytes, start, end, text, 0, text.length));
    }
    return count;
  }

  /** Reads the bytes of only those rows that have the right length. */
  private static int selectEqual(StringVector values, byte[] text, int[] out) {
    int[] lengths = values.lengths();
    int size = values.size();
    int candidates = 0;
    for (int i = 0; i < size; i++) {
      out[candidates] = i;
      candidates += ((lengths[i] ^ text.length) - 1) >>> 31;
    }
    int count = 0;
    for (int i = 0; i < candidates; i++) {
      int row = out[i];
      out[count] = row;
      count += ByteSearch.isAt(values.bytes(), values.starts()[row], text, 0, text.length) ? 1 : 0;
    }
    return count;
  }

  private static int accepts(int accepted, int order) {
    return (accepted >> (Integer.signum(order) + 1)) & 1;
  }
}
