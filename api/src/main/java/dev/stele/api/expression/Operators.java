package dev.stele.api.expression;

import java.util.Set;

/**
 * The function names of SQL's operators. The operands of a comparison {@linkplain
 * dev.stele.api.type.DataType#sharesRepresentationWith share a representation}.
 */
public final class Operators {
  /** Takes two or more arguments. */
  public static final String AND = "and";

  /** Takes two or more arguments. */
  public static final String OR = "or";

  public static final String NOT = "not";
  public static final String EQUAL = "=";
  public static final String NOT_EQUAL = "<>";
  public static final String LESS = "<";
  public static final String LESS_OR_EQUAL = "<=";
  public static final String GREATER = ">";
  public static final String GREATER_OR_EQUAL = ">=";
  public static final String NULL_SAFE_EQUAL = "<=>";
  public static final String IS_NULL = "is_null";

  /** Turns NULL into FALSE. */
  public static final String IS_TRUE = "is_true";

  /**
   * Filters early by a predicate that is applied again later: TRUE where the predicate is, and
   * maybe for other rows too if it would fail. It appears only as a conjunct of a filter.
   */
  public static final String TRUE_IF_FAILING = "true_if_failing";

  /** Takes the text, the pattern and optionally an escape character. */
  public static final String LIKE = "like";

  public static final String ADD = "+";
  public static final String SUBTRACT = "-";
  public static final String MULTIPLY = "*";
  public static final String DIVIDE = "/";
  public static final String MODULO = "%";
  public static final String NEGATE = "negate";

  /** Converts its one argument to the call's type. */
  public static final String CAST = "cast";

  /** Takes pairs of condition and result, and then the ELSE result, which is always present. */
  public static final String CASE = "case";

  public static final String COALESCE = "coalesce";

  private static final Set<String> COMPARISONS =
      Set.of(EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL);
  private static final Set<String> OTHER_INFIX =
      Set.of(AND, OR, NULL_SAFE_EQUAL, ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO);

  private Operators() {}

  /** Whether this is one of the six comparisons that are NULL when an operand is. */
  public static boolean isComparison(String function) {
    return COMPARISONS.contains(function);
  }

  /** The comparison that gives the same result with its operands swapped. */
  public static String mirror(String comparison) {
    return switch (comparison) {
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      default -> comparison;
    };
  }

  /** The comparison that gives the opposite result. */
  public static String complement(String comparison) {
    return switch (comparison) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      default -> throw new IllegalArgumentException("Not a comparison: " + comparison);
    };
  }

  static boolean isInfix(String function) {
    return isComparison(function) || OTHER_INFIX.contains(function);
  }
}
