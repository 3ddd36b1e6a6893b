package dev.stele.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.FunctionRegistry;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExpressionCompilerTest {
  private static final Variable TEXT = new Variable(1, "s", DataType.STRING);
  private static final Variable NUMBER = new Variable(2, "n", DataType.BIGINT);

  private final Samples samples = new Samples(11);

  @Test
  void logicAndChoicesAgreeWithThreeValuedRules() {
    List<DataType> types =
        List.of(DataType.BIGINT, DataType.STRING, DataType.DOUBLE, DataType.LARGEINT);
    for (int round = 0; round < 2500; round++) {
      DataType type = samples.pick(types);
      Supplier<Literal> values = samples.values(type);
      Trees trees = new Trees(values, samples.values(DataType.BOOLEAN));
      Expression tree = samples.oneIn(2) ? trees.predicate(3) : trees.value(3);
      new ModelCheck(samples, List.of(values, values, trees.booleans))
          .check(_ -> tree, (row, _) -> interpret(tree, row).value());
    }
  }

  @Test
  void guardedArmsNeverSeeTheRowsThatWouldFail() {
    Expression guard = call("and", call("like", TEXT, Literal.of("1%")), call(">", NUMBER, of(0)));
    Expression number = FunctionRegistry.cast(TEXT, DataType.BIGINT);
    Expression safe = call("if", guard, number, of(-1));
    ExpressionCompiler compiler = new ExpressionCompiler(List.of(TEXT, NUMBER));
    Batch batch = Batch.of(3, List.of(texts("12", "x", "15"), longs(1, 1, 1)), new Scratch());

    assertThat(values(compiler.evaluator(safe).evaluate(batch))).containsExactly(12L, -1L, 15L);
    Expression both = call("and", guard, call("=", number, of(15)));
    assertThat(compiler.filter(both).select(batch, new int[3])).isEqualTo(1);
    Expression either = call("or", call("not", guard), call("=", number, of(15)));
    assertThat(values(compiler.evaluator(either).evaluate(batch))).containsExactly(0L, 1L, 1L);
    assertThat(values(compiler.evaluator(call("coalesce", NUMBER, number)).evaluate(batch)))
        .containsExactly(1L, 1L, 1L);
    assertThatThrownBy(() -> compiler.evaluator(number).evaluate(batch))
        .hasMessageContaining("'x'");
  }

  @Test
  void anEntryThatNoRowUsesRaisesNoError() {
    StringVector entries = texts("7", "oops");
    Evaluator cast =
        new ExpressionCompiler(List.of(TEXT)).evaluator(FunctionRegistry.cast(TEXT, DataType.INT));

    assertThat(values(cast.evaluate(coded(entries, 0, 0)))).containsExactly(7L, 7L);
    assertThatThrownBy(() -> cast.evaluate(coded(entries, 0, 1)))
        .isInstanceOf(SteleException.class);
  }

  @Test
  void resultsAreKeptOnlyWhileTheSameDictionaryArrives() {
    Evaluator upper = new ExpressionCompiler(List.of(TEXT)).evaluator(call("upper", TEXT));
    StringVector entries = texts("a", "b");

    DictionaryVector first = (DictionaryVector) upper.evaluate(coded(entries, 0, 1));
    DictionaryVector second = (DictionaryVector) upper.evaluate(coded(entries, 1, 1));

    assertThat(second.dictionary()).isSameAs(first.dictionary());
    assertThat(upper.evaluate(coded(texts("c"), 0, 0)).literal(1, DataType.STRING).value())
        .isEqualTo("C");
  }

  @Test
  void aDictionaryLargerThanABatchGivesTheSameAnswersBeforeAndAfterItIsEvaluated() {
    StringVector entries =
        texts(IntStream.range(0, 10_000).mapToObj(Integer::toString).toArray(String[]::new));
    Evaluator cast =
        new ExpressionCompiler(List.of(TEXT)).evaluator(FunctionRegistry.cast(TEXT, DataType.INT));
    for (int batch = 0; batch < 5; batch++) {
      int[] codes = IntStream.generate(() -> samples.below(10_000)).limit(Batch.MAX_ROWS).toArray();
      assertThat(values(cast.evaluate(coded(entries, codes))))
          .isEqualTo(Arrays.stream(codes).asLongStream().toArray());
    }
  }

  @Test
  void aProjectorSharesRepeatsButNotRandomNumbersAndFetchesNoPlainColumn() {
    Expression next = call("+", NUMBER, of(1));
    Expression guarded = call("if", call(">", NUMBER, of(1)), next, of(0));
    VectorSource unreadable =
        new VectorSource() {
          @Override
          public Vector read(Scratch scratch) {
            throw new AssertionError("fetched");
          }

          @Override
          public Vector gather(int[] rows, int count, Scratch scratch) {
            return read(scratch);
          }
        };
    Projector projector =
        new ExpressionCompiler(List.of(TEXT, NUMBER))
            .projector(List.of(TEXT, next, next, guarded, next, call("rand"), call("rand")));

    Batch out = projector.project(Batch.of(2, List.of(unreadable, longs(1, 2)), new Scratch()));

    assertThat(out.untouchedSource(0)).isSameAs(unreadable);
    assertThat(out.column(2)).isSameAs(out.column(1));
    assertThat(values(out.column(3))).containsExactly(0L, 3L);
    assertThat(values(out.column(4))).containsExactly(2L, 3L);
    assertThat(((DoubleVector) out.column(5)).values()[0])
        .isNotEqualTo(((DoubleVector) out.column(6)).values()[0]);
  }

  @Test
  void longInListsWorkWhetherDenseOrSparse() {
    for (long step : new long[] {2, 1_000_003}) {
      List<Literal> constants = LongStream.range(0, 100_000).mapToObj(i -> of(i * step)).toList();
      Batch batch = Batch.of(4, List.of(longs(0, 1, 99_999 * step, -step)), new Scratch());
      Evaluator in =
          new ExpressionCompiler(List.of(NUMBER)).evaluator(FunctionRegistry.in(NUMBER, constants));
      assertThat(values(in.evaluate(batch))).containsExactly(1L, 0L, 1L, 0L);
    }
  }

  /** Random hand-built trees over two columns of one type and a BOOLEAN column. */
  private final class Trees {
    final Supplier<Literal> values;
    final Supplier<Literal> booleans;
    final DataType type;

    Trees(Supplier<Literal> values, Supplier<Literal> booleans) {
      this.values = values;
      this.booleans = booleans;
      this.type = values.get().type();
    }

    Expression predicate(int depth) {
      return switch (samples.below(depth == 0 ? 5 : 10)) {
        case 0 -> new Variable(2, "b", DataType.BOOLEAN);
        case 1 -> Call.predicate("is_null", value(0));
        case 2 -> new InList(value(0), Stream.generate(this::literal).limit(3).toList());
        case 3, 4 ->
            Call.predicate(
                samples.pick(List.of("=", "<>", "<", "<=", ">", ">=", "<=>")),
                value(depth / 2),
                value(0));
        case 5 -> Call.predicate(samples.pick(List.of("not", "is_true")), predicate(depth - 1));
        default ->
            new Call(
                samples.pick(List.of("and", "or")),
                Stream.generate(() -> predicate(depth - 1)).limit(2L + samples.below(3)).toList(),
                DataType.BOOLEAN);
      };
    }

    Expression value(int depth) {
      if (depth == 0 || samples.oneIn(3)) {
        return samples.oneIn(2) ? literal() : new Variable(samples.below(2), "v", type);
      }
      List<Expression> arguments = new ArrayList<>();
      boolean choice = samples.oneIn(2);
      for (int arms = 1 + samples.below(3); arms > 0; arms--) {
        if (choice) {
          arguments.add(predicate(depth - 1));
        }
        arguments.add(value(depth - 1));
      }
      arguments.add(value(depth - 1));
      return new Call(choice ? "case" : "coalesce", arguments, type);
    }

    Literal literal() {
      return samples.oneIn(8) ? Literal.nullOf(type) : values.get();
    }
  }

  private static Literal interpret(Expression expression, List<Literal> row) {
    return switch (expression) {
      case Literal literal -> literal;
      case Variable variable -> row.get(variable.id());
      case InList in ->
          apply(
              "or",
              in.constants().stream()
                  .map(each -> apply("=", List.of(interpret(in.value(), row), each)))
                  .toList());
      case Call call ->
          apply(call.function(), call.arguments().stream().map(a -> interpret(a, row)).toList());
    };
  }

  private static Literal apply(String function, List<Literal> in) {
    Literal unknown = Literal.nullOf(DataType.BOOLEAN);
    boolean anyNull = in.stream().anyMatch(Literal::isNull);
    return switch (function) {
      case "and" -> in.contains(Literal.FALSE) ? Literal.FALSE : anyNull ? unknown : Literal.TRUE;
      case "or" -> in.contains(Literal.TRUE) ? Literal.TRUE : anyNull ? unknown : Literal.FALSE;
      case "not" -> anyNull ? unknown : Literal.of(in.contains(Literal.FALSE));
      case "is_true" -> Literal.of(in.contains(Literal.TRUE));
      case "is_null" -> Literal.of(anyNull);
      case "<=>" -> Literal.of(in.get(0).compareTo(in.get(1)) == 0);
      case "coalesce" -> in.stream().filter(v -> !v.isNull()).findFirst().orElse(in.getLast());
      case "case" ->
          in.size() == 1
              ? in.getFirst()
              : Objects.equals(in.getFirst(), Literal.TRUE)
                  ? in.get(1)
                  : apply("case", in.subList(2, in.size()));
      default ->
          anyNull
              ? unknown
              : Literal.of(ModelCheck.holds(function, in.get(0).compareTo(in.get(1))));
    };
  }

  private static Expression call(String name, Expression... arguments) {
    return FunctionRegistry.call(name, List.of(arguments));
  }

  private static Literal of(long value) {
    return Literal.of(value);
  }

  private static LongVector longs(long... values) {
    return LongVector.of(values.length, values, null);
  }

  private static StringVector texts(String... values) {
    StringVectorBuilder builder = new StringVectorBuilder();
    Arrays.stream(values).map(Literal::of).forEach(builder::append);
    return builder.build();
  }

  private static Batch coded(StringVector entries, int... codes) {
    return Batch.of(
        codes.length,
        List.of(new DictionaryVector(codes.length, codes, entries, null)),
        new Scratch());
  }

  private static long[] values(Vector vector) {
    return Arrays.copyOf(((LongVector) vector).values(), vector.size());
  }
}
