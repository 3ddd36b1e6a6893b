package dev.stele.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.FunctionRegistry;
import dev.stele.engine.function.cast.ValueRange;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks an expression against a model of one row, over a random batch. The first input is a
 * column, and each other one a column or a literal. A row that the model refuses must fail alone,
 * and must not fail once its first input is NULL.
 */
public final class ModelCheck {
  public static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");

  private final Samples samples;
  private final int size;
  private final List<List<Literal>> columns = new ArrayList<>();
  private final List<boolean[]> nulls = new ArrayList<>();
  private final List<Variable> layout = new ArrayList<>();
  private final List<Expression> arguments = new ArrayList<>();

  /** The expected value of a row. Throws ArithmeticException if the row is an error. */
  public interface Model {
    Object apply(List<Literal> row, DataType result);
  }

  public ModelCheck(Samples samples, List<Supplier<Literal>> inputs) {
    this.samples = samples;
    this.size = samples.oneIn(400) ? Batch.MAX_ROWS : 1 + samples.below(40);
    for (Supplier<Literal> input : inputs) {
      Literal constant = input.get();
      boolean literal = !layout.isEmpty() && samples.oneIn(3);
      boolean[] mask = new boolean[size];
      if (!literal && samples.oneIn(2)) {
        IntStream.range(0, size).forEach(row -> mask[row] = samples.oneIn(4));
      }
      columns.add(Stream.generate(literal ? () -> constant : input).limit(size).toList());
      nulls.add(mask);
      layout.add(new Variable(layout.size(), "c" + layout.size(), constant.type()));
      arguments.add(literal ? constant : layout.getLast());
    }
  }

  /** Checks a function that is NULL if any argument is. */
  public void strict(String function, Model model) {
    check(
        inputs -> FunctionRegistry.call(function, inputs),
        (row, type) -> row.stream().anyMatch(Literal::isNull) ? null : model.apply(row, type));
  }

  public void check(Function<List<Expression>, Expression> build, Model model) {
    Expression expression = build.apply(arguments);
    ExpressionCompiler compiler = new ExpressionCompiler(layout);
    Evaluator evaluator = compiler.evaluator(expression);
    List<Literal> expected = new ArrayList<>();
    for (int row = 0; row < size; row++) {
      try {
        expected.add(expect(model, row, expression.type()));
      } catch (ArithmeticException _) {
        Batch alone = batch().select(new int[] {row}, 1);
        assertThatThrownBy(() -> evaluator.evaluate(alone), "%s of %s", expression, row(row))
            .isInstanceOf(SteleException.class);
        nulls.getFirst()[row] = true;
        expected.add(expect(model, row, expression.type()));
      }
    }
    Vector actual = evaluator.evaluate(batch());
    assertThat(actual.size()).isEqualTo(size);
    for (int row = 0; row < size; row++) {
      assertThat(actual.literal(row, expression.type()))
          .as("%s of %s as %s", expression, row(row), expression.type())
          .isEqualByComparingTo(expected.get(row));
      if (actual instanceof LongVector longs) {
        assertThat(longs.values()[row]).as("%s", expression).isBetween(longs.min(), longs.max());
      }
    }
    if (expression.type().equals(DataType.BOOLEAN)) {
      checkFilter(compiler, expression, expected, Literal.TRUE);
      checkFilter(compiler, Call.predicate(Operators.NOT, expression), expected, Literal.FALSE);
    }
  }

  /** Whether a comparison holds for operands in this order. */
  public static boolean holds(String operator, int order) {
    return operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
  }

  /** A number as the unscaled value of a type, rounded half away from zero. */
  public static BigInteger fit(BigDecimal value, DataType type) {
    BigInteger unscaled = value.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
    ValueRange range = ValueRange.of(type);
    if (unscaled.compareTo(range.least()) < 0 || unscaled.compareTo(range.most()) > 0) {
      throw new ArithmeticException("overflow");
    }
    return unscaled;
  }

  private void checkFilter(
      ExpressionCompiler compiler, Expression predicate, List<Literal> values, Literal wanted) {
    int[] rows = new int[size];
    int count = compiler.filter(predicate).select(batch(), rows);
    assertThat(Arrays.copyOf(rows, count))
        .as("%s", predicate)
        .isEqualTo(IntStream.range(0, size).filter(i -> values.get(i).equals(wanted)).toArray());
  }

  private Literal expect(Model model, int row, DataType type) {
    Object value = model.apply(row(row), type);
    return value instanceof Boolean truth ? Literal.of(truth) : new Literal(type, value);
  }

  private List<Literal> row(int row) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i -> nulls.get(i)[row] ? Literal.nullOf(layout.get(i).type()) : columns.get(i).get(row))
        .toList();
  }

  private Batch batch() {
    List<VectorSource> sources = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      boolean[] mask = nulls.get(i);
      boolean any = IntStream.range(0, size).anyMatch(row -> mask[row]);
      sources.add(samples.source(columns.get(i), any ? mask : null));
    }
    return Batch.of(size, sources, samples.usedScratch());
  }
}
