package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.engine.function.cast.Int128;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.PackedLongs;
import dev.stele.engine.vector.Scratch;
import java.math.BigInteger;

/**
 * Tests numbers, dates or booleans against a closed range, which is what any comparisons with
 * literals, {@code <>} apart, amount to. Doubles are tested as their {@linkplain
 * DoubleVector#sortable sortable} longs.
 */
public final class Interval implements Condition.Unary {
  private static final BigInteger LOWEST = Int128Vector.toBigInteger(Long.MIN_VALUE, 0);
  private static final BigInteger HIGHEST = LOWEST.not();
  private static final BigInteger LOWEST_LONG = BigInteger.valueOf(Long.MIN_VALUE);
  private static final BigInteger HIGHEST_LONG = LOWEST_LONG.not();

  private final BigInteger least;
  private final BigInteger most;
  private final long leastLong;
  private final long mostLong;

  private Interval(BigInteger least, BigInteger most) {
    this.least = least;
    this.most = most;
    BigInteger from = least.max(LOWEST_LONG);
    BigInteger to = most.min(HIGHEST_LONG);
    boolean noLongs = from.compareTo(to) > 0;
    this.leastLong = noLongs ? 1 : from.longValue();
    this.mostLong = noLongs ? 0 : to.longValue();
  }

  /** Whether {@link #of} takes this operator and literal. */
  public static boolean expresses(String operator, Literal literal) {
    return Operators.isComparison(operator)
        && !operator.equals(Operators.NOT_EQUAL)
        && !literal.isNull()
        && !literal.type().kind().isByteString();
  }

  /** The values for which {@code value operator literal} holds. */
  public static Interval of(String operator, Literal literal) {
    BigInteger at =
        literal.type().kind().isFloatingPoint()
            ? BigInteger.valueOf(DoubleVector.sortable(literal.asDouble()))
            : literal.asBigInteger();
    return switch (operator) {
      case Operators.LESS -> new Interval(LOWEST, at.subtract(BigInteger.ONE));
      case Operators.LESS_OR_EQUAL -> new Interval(LOWEST, at);
      case Operators.GREATER -> new Interval(at.add(BigInteger.ONE), HIGHEST);
      case Operators.GREATER_OR_EQUAL -> new Interval(at, HIGHEST);
      case Operators.EQUAL -> new Interval(at, at);
      default -> throw new IllegalArgumentException("Not an interval: " + operator);
    };
  }

  public Interval intersect(Interval other) {
    return new Interval(least.max(other.least), most.min(other.most));
  }

  /** Selects from a page without unpacking it, and leaves out NULLs. */
  public int select(PackedLongs page, int[] out, Scratch scratch) {
    return page.selectBetween(leastLong, mostLong, out, scratch);
  }

  @Override
  public int select(Arguments in, int[] out) {
    if (in.get(0) instanceof Int128Vector wide) {
      return selectWide(wide, out);
    }
    LongVector keys = LongVector.sortable(in.get(0), in.scratch());
    if (leastLong > mostLong || leastLong > keys.max() || mostLong < keys.min()) {
      return 0;
    }
    if (leastLong <= keys.min() && mostLong >= keys.max()) {
      return Selections.all(in.size(), out);
    }
    long span = mostLong - leastLong;
    if (span == 0 && Long.compareUnsigned(keys.max() - keys.min(), Integer.MAX_VALUE) > 0) {
      return selectRare(keys.values(), in.size(), leastLong, out);
    }
    // A span that overflows is tested as the rest of the circle of longs.
    return span >= 0
        ? selectSpan(keys.values(), in.size(), leastLong, span, 1, out)
        : selectSpan(keys.values(), in.size(), mostLong + 1, ~span - 1, 0, out);
  }

  /** Selects the values inside the span if {@code inside} is 1, and the others if it is 0. */
  private static int selectSpan(
      long[] values, int size, long from, long span, int inside, int[] out) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      long distance = values[i] - from;
      out[count] = i;
      count += (int) ((distance | (span - distance)) >>> 63) ^ inside;
    }
    return count;
  }

  /** For one among widely scattered values, such as ids, where a branch is seldom taken. */
  private static int selectRare(long[] values, int size, long wanted, int[] out) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (values[i] == wanted) {
        out[count++] = i;
      }
    }
    return count;
  }

  private int selectWide(Int128Vector values, int[] out) {
    Int128 from = new Int128();
    Int128 to = new Int128();
    if (!from.set(least) || !to.set(most)) {
      return 0;
    }
    long[] high = values.high();
    long[] low = values.low();
    int count = 0;
    for (int i = 0; i < values.size(); i++) {
      boolean inside =
          Int128Vector.compare(high[i], low[i], from.high(), from.low()) >= 0
              && Int128Vector.compare(high[i], low[i], to.high(), to.low()) <= 0;
      out[count] = i;
      count += inside ? 1 : 0;
    }
    return count;
  }
}
