package dev.stele.engine.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.PortableFunctions;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.function.aggregate.AggregateFunctions;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortableFunctionsTest {
  @ParameterizedTest
  @CsvSource({
    "checked_add, 100, 27, TINYINT, 0, 0, 127",
    "checked_add, 100, 28, TINYINT, 0, 0, NUMERIC_OVERFLOW",
    "checked_subtract, 0.1, 0.355, DECIMAL, 3, 2, -0.26",
    "checked_multiply, 1.5, -0.03, DECIMAL, 3, 2, -0.05",
    "checked_multiply, 1.5, 3, DECIMAL, 5, 3, 4.500",
    "checked_multiply, 1e300, 1e0, FLOAT, 0, 0, Infinity",
    "checked_divide, 2, 3, DECIMAL, 9, 8, 0.66666667",
    "checked_divide, 2.5, 0.0, DECIMAL, 9, 2, DIVISION_BY_ZERO",
    "checked_divide, 1e0, 0e0, DOUBLE, 0, 0, DIVISION_BY_ZERO",
    "checked_divide, 0.125, 1, DECIMAL, 9, 1, TYPE_MISMATCH",
    "checked_quotient, -7, 2, INT, 0, 0, -3",
    "checked_quotient, -9223372036854775808, -1, BIGINT, 0, 0, NUMERIC_OVERFLOW",
    "checked_quotient, NULL, 0, INT, 0, 0, NULL",
    "checked_remainder, -7.5, 2, DECIMAL, 2, 1, -1.5",
    "checked_remainder, 7, 0, INT, 0, 0, DIVISION_BY_ZERO",
    "ieee_divide, -1e0, 0e0, DOUBLE, 0, 0, -Infinity",
    "ieee_remainder, 1e0, 0e0, DOUBLE, 0, 0, NaN",
    "ieee_divide, 1, 0, INT, 0, 0, TYPE_MISMATCH",
    "checked_add, 1, 1e0, DOUBLE, 0, 0, TYPE_MISMATCH",
    "checked_add, 1, 1, DATE, 0, 0, TYPE_MISMATCH"
  })
  void arithmeticHasTheStatedType(
      String function,
      String left,
      String right,
      TypeKind kind,
      int precision,
      int scale,
      String expected) {
    DataType type = new DataType(kind, precision, scale);
    assertThat(outcome(PortableFunctions.arithmetic(function, number(left), number(right), type)))
        .isEqualTo(expected);
  }

  @Test
  void simpleCaseMappingKeepsEachCodePointApart() {
    assertThat(
            outcome(
                new Call(
                    PortableFunctions.SIMPLE_UPPER, List.of(Literal.of("maß")), DataType.STRING)))
        .isEqualTo("MAß");
    assertThat(
            outcome(
                new Call(
                    PortableFunctions.SIMPLE_LOWER, List.of(Literal.of("ΟΔΟΣ")), DataType.STRING)))
        .isEqualTo("οδοσ");
  }

  @Test
  void aMeanMayStateAnyDecimalThatHoldsIt() {
    List<DataType> price = List.of(DataType.decimal(9, 2));
    assertThat(AggregateFunctions.resultType("avg", price, DataType.decimal(9, 2)))
        .isEqualTo(DataType.decimal(9, 2));
    assertThat(AggregateFunctions.resultType("avg", price, DataType.decimal(13, 6)))
        .isEqualTo(DataType.decimal(13, 6));
    assertThat(AggregateFunctions.resultType("avg", price, DataType.decimal(9, 3)))
        .isEqualTo(DataType.decimal(38, 4));
  }

  @Test
  void sqlCannotCallThem() {
    assertThatThrownBy(
            () ->
                FunctionRegistry.call(
                    PortableFunctions.DIVIDE, List.of(Literal.of(1), Literal.of(2))))
        .hasMessage("Unknown function checked_divide");
  }

  private static String outcome(Call call) {
    try {
      Expression typed = FunctionRegistry.retype(call);
      assertThat(typed.type()).isEqualTo(call.type());
      return ExpressionCompiler.evaluateConstant(typed).text();
    } catch (SteleException e) {
      return e.code().name();
    }
  }

  private static Literal number(String text) {
    if (text.equals("NULL")) {
      return Literal.nullOf(DataType.INT);
    }
    if (text.contains("e")) {
      return new Literal(DataType.DOUBLE, Double.parseDouble(text));
    }
    BigDecimal exact = new BigDecimal(text);
    return new Literal(
        exact.scale() == 0 ? DataType.BIGINT : DataType.decimal(9, exact.scale()),
        exact.unscaledValue());
  }
}
