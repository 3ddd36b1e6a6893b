package dev.stele.engine.function.scalar;

import static dev.stele.engine.function.scalar.ScalarFunction.strict;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.text.TextAnalysis;
import dev.stele.engine.function.text.TextQuery;
import dev.stele.engine.function.text.TextQuery.Mode;
import dev.stele.engine.vector.StringVector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Full-text search: {@code match_any(text, query, parser, lower_case, stopwords)}, {@code
 * match_all} and {@code match_phrase}. The last three arguments are constants that spell a {@link
 * TextAnalysis}, so a call means the same with and without an index.
 */
public final class MatchFunctions {
  private static final int PARSER = 2;
  private static final int LOWER_CASE = 3;
  private static final int STOPWORDS = 4;
  private static final Map<String, Mode> MODES =
      Arrays.stream(Mode.values()).collect(Collectors.toMap(Mode::function, mode -> mode));

  private MatchFunctions() {}

  public static List<ScalarFunction> all() {
    return MODES.keySet().stream()
        .map(name -> strict(name, 2, STOPWORDS + 1, MatchFunctions::type, MatchFunctions::bind))
        .toList();
  }

  public static boolean isMatch(String function) {
    return MODES.containsKey(function);
  }

  /** A typed call. If the analysis does not split words, it is an equality. */
  public static Expression call(
      String function, Expression text, Expression query, TextAnalysis analysis) {
    Invocation f = new Invocation(function, List.of(text, query));
    if (!analysis.splitsWords()) {
      return Call.predicate(Operators.EQUAL, f.text(0), f.text(1));
    }
    return f.call(
        DataType.BOOLEAN,
        f.text(0),
        f.text(1),
        Literal.of(analysis.parser().toString()),
        Literal.of(analysis.lowerCase()),
        Literal.of(analysis.stopwords()));
  }

  /** The analysis of a typed call. */
  public static TextAnalysis analysis(Call call) {
    return new TextAnalysis(
        TextAnalysis.Parser.named(((Literal) call.argument(PARSER)).asString()),
        call.argument(LOWER_CASE).equals(Literal.TRUE),
        call.argument(STOPWORDS).equals(Literal.TRUE));
  }

  /** What a typed call searches for, if that is a constant other than NULL. */
  public static Optional<TextQuery> constantQuery(Call call) {
    return call.argument(1) instanceof Literal query && !query.isNull()
        ? Optional.of(new TextQuery(mode(call), query.asString(), analysis(call)))
        : Optional.empty();
  }

  private static Mode mode(Call call) {
    return Objects.requireNonNull(MODES.get(call.function()));
  }

  private static Expression type(Invocation f) {
    if (f.size() == PARSER) {
      return call(f.name(), f.get(0), f.get(1), TextAnalysis.DEFAULT);
    }
    Call typed = f.callEach(DataType.BOOLEAN, i -> i <= PARSER ? f.text(i) : f.condition(i));
    if (f.size() <= STOPWORDS
        || !typed.arguments().stream()
            .skip(PARSER)
            .allMatch(setting -> setting instanceof Literal literal && !literal.isNull())) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          f.name()
              + " takes a text and a query, and then either nothing or three constants: parser,"
              + " lower_case and stopwords");
    }
    return call(f.name(), f.get(0), f.get(1), analysis(typed));
  }

  private static Condition bind(Call call) {
    TextQuery constant = constantQuery(call).orElse(null);
    if (constant != null) {
      return (Condition.Unary) (in, out) -> select(in, _ -> constant, out);
    }
    TextAnalysis analysis = analysis(call);
    return (in, out) ->
        select(
            in,
            row ->
                new TextQuery(
                    mode(call), in.get(1).literal(row, DataType.STRING).asString(), analysis),
            out);
  }

  private static int select(Arguments in, IntFunction<TextQuery> queryOfRow, int[] out) {
    StringVector text = in.text(0);
    int count = 0;
    for (int row = 0; row < in.size(); row++) {
      out[count] = row;
      count += !in.isNull(row) && queryOfRow.apply(row).matches(text, row) ? 1 : 0;
    }
    return count;
  }
}
