package dev.stele.api.expression;

import dev.stele.api.type.DataType;
import java.util.List;
import java.util.Set;

/**
 * Functions that only plans can call, with which another engine spells out its own semantics.
 *
 * <p>A call of an arithmetic one states its result type, where SQL's operators derive theirs. Its
 * operands and its result are either all floating point or all exact. An exact result is rounded
 * half away from zero to the stated scale, and is an error if it does not fit the stated type. A
 * floating-point result is rounded as IEEE 754 says, and may be infinite.
 */
public final class PortableFunctions {
  public static final String ADD = "checked_add";
  public static final String SUBTRACT = "checked_subtract";
  public static final String MULTIPLY = "checked_multiply";

  /** A zero divisor is an error, unless the dividend is NULL. */
  public static final String DIVIDE = "checked_divide";

  /** Like {@link #DIVIDE}, but drops the fraction. */
  public static final String QUOTIENT = "checked_quotient";

  /** What {@link #QUOTIENT} leaves, with the dividend's sign. */
  public static final String REMAINDER = "checked_remainder";

  /** For floating point: a zero divisor gives an infinity or NaN. */
  public static final String IEEE_DIVIDE = "ieee_divide";

  /** For floating point: a zero divisor gives NaN. */
  public static final String IEEE_REMAINDER = "ieee_remainder";

  /** Maps each code point to one, whatever its neighbours. */
  public static final String SIMPLE_LOWER = "simple_lower";

  /** Maps each code point to one, so that ß stays as it is. */
  public static final String SIMPLE_UPPER = "simple_upper";

  private static final Set<String> ARITHMETIC =
      Set.of(ADD, SUBTRACT, MULTIPLY, DIVIDE, QUOTIENT, REMAINDER, IEEE_DIVIDE, IEEE_REMAINDER);

  private PortableFunctions() {}

  public static boolean isArithmetic(String function) {
    return ARITHMETIC.contains(function);
  }

  public static Call arithmetic(String function, Expression left, Expression right, DataType type) {
    return new Call(function, List.of(left, right), type);
  }
}
