package dev.stele.engine.function.scalar;

import static dev.stele.engine.expression.ModelCheck.fit;
import static dev.stele.engine.expression.Samples.decimal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.expression.ModelCheck;
import dev.stele.engine.expression.Samples;
import dev.stele.engine.function.FunctionRegistry;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class NumberFunctionsTest {
  private static final List<Map.Entry<String, RoundingMode>> ROUNDINGS =
      List.of(
          Map.entry("round", RoundingMode.HALF_UP),
          Map.entry("floor", RoundingMode.FLOOR),
          Map.entry("ceil", RoundingMode.CEILING),
          Map.entry("truncate", RoundingMode.DOWN));

  private final Samples samples = new Samples(5);

  @Test
  void operatorsOnOneScaleAgreeWithBigDecimal() {
    List<Map.Entry<String, BinaryOperator<BigDecimal>>> operators =
        List.of(
            Map.entry("+", BigDecimal::add),
            Map.entry("-", BigDecimal::subtract),
            Map.entry("%", BigDecimal::remainder),
            Map.entry("div", BigDecimal::divideToIntegralValue));
    for (int round = 0; round < 1500; round++) {
      var operator = samples.pick(operators);
      boolean divides = operator.getKey().equals("%") || operator.getKey().equals("div");
      exact(samples.exactType(), true)
          .strict(
              operator.getKey(),
              (row, type) ->
                  divides && decimal(row.get(1)).signum() == 0
                      ? null
                      : fit(
                          operator.getValue().apply(decimal(row.get(0)), decimal(row.get(1))),
                          type));
    }
  }

  @Test
  void productsAndQuotientsAgreeWithBigDecimal() {
    for (int round = 0; round < 800; round++) {
      exact(samples.exactType(), false)
          .strict("*", (row, type) -> fit(decimal(row.get(0)).multiply(decimal(row.get(1))), type));
      int precision = 1 + samples.below(38);
      exact(DataType.decimal(precision, samples.below(precision + 1)), false)
          .strict(
              "/",
              (row, type) ->
                  decimal(row.get(1)).signum() == 0
                      ? null
                      : fit(
                          decimal(row.get(0)).divide(decimal(row.get(1)), 60, RoundingMode.DOWN),
                          type));
    }
  }

  @Test
  void signChangesAndRoundingAgreeWithBigDecimal() {
    for (int round = 0; round < 600; round++) {
      Supplier<Literal> values = samples.values(samples.exactType());
      check(values).strict("abs", (row, type) -> fit(decimal(row.getFirst()).abs(), type));
      check(values).strict("negate", (row, type) -> fit(decimal(row.getFirst()).negate(), type));
      check(values).strict("sign", (row, _) -> decimal(row.getFirst()).signum());
      var rounding = samples.pick(ROUNDINGS);
      new ModelCheck(samples, List.of(values, samples.counts(samples.oneIn(2) ? 4 : 40)))
          .strict(
              rounding.getKey(),
              (row, type) -> {
                int digits = Math.clamp(row.get(1).asLong(), -100, 100);
                return fit(decimal(row.get(0)).setScale(digits, rounding.getValue()), type);
              });
    }
  }

  @Test
  void doublesRoundAsTheDecimalsThatTheyPrintAs() {
    Supplier<Literal> values =
        () ->
            new Literal(
                DataType.DOUBLE,
                BigDecimal.valueOf(samples.below(20_000) - 10_000L, samples.below(24) - 14)
                    .doubleValue());
    for (int round = 0; round < 600; round++) {
      var rounding = samples.pick(ROUNDINGS);
      new ModelCheck(samples, List.of(values, () -> Literal.of(samples.below(12) - 3)))
          .strict(
              rounding.getKey(),
              (row, _) ->
                  BigDecimal.valueOf(row.get(0).asDouble())
                      .setScale((int) row.get(1).asLong(), rounding.getValue())
                      .doubleValue());
    }
  }

  @Test
  void doubleArithmeticIsIeeeExceptForZeroDivisors() {
    List<Map.Entry<String, DoubleBinaryOperator>> operators =
        List.of(
            Map.entry("+", (a, b) -> a + b),
            Map.entry("-", (a, b) -> a - b),
            Map.entry("*", (a, b) -> a * b),
            Map.entry("/", (a, b) -> a / b),
            Map.entry("%", (a, b) -> a % b));
    Supplier<Literal> values = samples.values(DataType.DOUBLE);
    for (int round = 0; round < 200; round++) {
      var operator = samples.pick(operators);
      new ModelCheck(samples, List.of(values, values))
          .strict(
              operator.getKey(),
              (row, _) ->
                  "/%".contains(operator.getKey()) && row.get(1).asDouble() == 0
                      ? null
                      : operator
                          .getValue()
                          .applyAsDouble(row.get(0).asDouble(), row.get(1).asDouble()));
    }
  }

  @Test
  void comparisonsOfAnyTwoExactTypesAreExact() {
    for (int round = 0; round < 600; round++) {
      String operator = samples.pick(ModelCheck.COMPARISONS);
      exact(samples.exactType(), true)
          .strict(
              operator,
              (row, _) ->
                  ModelCheck.holds(operator, decimal(row.get(0)).compareTo(decimal(row.get(1)))));
      exact(samples.exactType(), true)
          .strict(
              "greatest", (row, type) -> fit(decimal(row.get(0)).max(decimal(row.get(1))), type));
    }
  }

  @Test
  void aLiteralOfAnyExactTypeLeavesTheColumnBare() {
    for (int round = 0; round < 1500; round++) {
      String operator = samples.pick(ModelCheck.COMPARISONS);
      Supplier<Literal> values = samples.values(samples.exactType());
      Literal literal = samples.values(samples.exactType()).get();
      List<Literal> list = List.of(literal, values.get(), values.get());
      check(values)
          .check(
              in -> bare(FunctionRegistry.call(operator, List.of(literal, in.getFirst()))),
              (row, _) ->
                  row.getFirst().isNull()
                      ? null
                      : ModelCheck.holds(
                          operator, decimal(literal).compareTo(decimal(row.getFirst()))));
      check(values)
          .check(
              in -> bare(FunctionRegistry.in(in.getFirst(), list)),
              (row, _) ->
                  row.getFirst().isNull()
                      ? null
                      : list.stream()
                          .anyMatch(each -> decimal(each).compareTo(decimal(row.getFirst())) == 0));
    }
  }

  @Test
  void aDoubleLiteralComparesAsIfTheColumnWereCast() {
    for (int round = 0; round < 1000; round++) {
      String operator = samples.pick(ModelCheck.COMPARISONS);
      Supplier<Literal> values = samples.values(samples.exactType());
      double near = decimal(values.get()).doubleValue();
      double literal = samples.pick(List.of(near, Math.nextUp(near), near + 0.5));
      check(values)
          .check(
              in ->
                  FunctionRegistry.call(
                      operator, List.of(in.getFirst(), new Literal(DataType.DOUBLE, literal))),
              (row, _) ->
                  row.getFirst().isNull()
                      ? null
                      : ModelCheck.holds(
                          operator,
                          Double.compare(decimal(row.getFirst()).doubleValue(), literal)));
    }
  }

  private static Expression bare(Expression test) {
    assertThat(test.toString()).doesNotContain("cast");
    return test;
  }

  private ModelCheck check(Supplier<Literal> values) {
    return new ModelCheck(samples, List.of(values));
  }

  /** Two operands; if they are to be aligned, of types that 38 digits can hold at one scale. */
  private ModelCheck exact(DataType left, boolean aligned) {
    DataType right = samples.exactType();
    int digits =
        Math.max(Coercion.wholeDigits(left), Coercion.wholeDigits(right))
            + Math.max(left.scale(), right.scale());
    DataType other = aligned && digits > DataType.MAX_DECIMAL_PRECISION ? left : right;
    return new ModelCheck(samples, List.of(samples.values(left), samples.values(other)));
  }
}
