package dev.stele.engine.sql.analyze;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Values;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.function.cast.ValueParser;
import dev.stele.engine.sql.parse.ConstantReader;
import dev.stele.engine.sql.parse.Token;
import dev.stele.engine.sql.parse.Tokens;
import dev.stele.engine.sql.subquery.Variables;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads the rows of INSERT ... VALUES from their tokens, and converts each value to its column's
 * type as a load would. Only a value that is more than a constant goes through the parser.
 */
final class ValuesBinder {
  /** Evaluates the expression in a range of tokens. */
  interface Evaluator {
    Literal evaluate(int from, int to);
  }

  private final Tokens tokens;
  private final ConstantReader constants;
  private final SessionValues session;
  private final ParameterTypes parameterTypes;
  private final Evaluator evaluator;
  private final List<List<Literal>> rows = new ArrayList<>();

  ValuesBinder(
      Tokens tokens,
      ConstantReader constants,
      SessionValues session,
      ParameterTypes parameterTypes,
      Evaluator evaluator) {
    this.tokens = tokens;
    this.constants = constants;
    this.session = session;
    this.parameterTypes = parameterTypes;
    this.evaluator = evaluator;
  }

  Values bind(int from, List<ColumnDescriptor> columns) {
    int next = row(from, columns);
    while (tokens.get(next).is(",")) {
      next = row(next + 1, columns);
    }
    if (next != tokens.end()) {
      throw tokens.expected("',' or the end of the statement", next);
    }
    Variables variables = new Variables();
    List<Variable> outputs =
        columns.stream().map(column -> variables.create(column.name(), column.type())).toList();
    return new Values(outputs, rows);
  }

  /** Reads a row, and returns the index after its closing bracket. */
  private int row(int open, List<ColumnDescriptor> columns) {
    List<Integer> ends = new ArrayList<>(columns.size());
    int start = tokens.expect("(", open);
    do {
      ends.add(
          tokens.find(ends.isEmpty() ? start : ends.getLast() + 1, i -> tokens.get(i).is(",")));
    } while (tokens.get(ends.getLast()).is(","));
    int next = tokens.expect(")", ends.getLast());
    if (ends.size() != columns.size()) {
      throw tokens.error(
          ErrorCode.INVALID_STATEMENT,
          "Row %d has %d values, but the INSERT fills %d columns"
              .formatted(rows.size() + 1, ends.size(), columns.size()),
          open);
    }
    List<Literal> row = new ArrayList<>(columns.size());
    for (int end : ends) {
      row.add(value(start, end, columns.get(row.size())));
      start = end + 1;
    }
    rows.add(row);
    return next;
  }

  private Literal value(int from, int to, ColumnDescriptor column) {
    DataType type = column.type();
    boolean constant = to > from && constants.length(from) == to - from;
    if (constant && tokens.get(to - 1).kind() == Token.Kind.NUMBER && type.kind().isNumeric()) {
      String digits = (to - from == 2 ? tokens.get(from).text() : "") + tokens.get(to - 1).text();
      return inColumn(column, from, () -> ValueParser.parse(digits, type));
    }
    Literal value;
    if (constant) {
      value = constants.read(from);
    } else if (to == from + 1 && tokens.get(from).is("DEFAULT")) {
      value = session.defaultOf(column);
    } else {
      value = evaluator.evaluate(from, to);
    }
    parameterTypes.suggest(value, type);
    return value.isNull()
        ? Literal.nullOf(type)
        : inColumn(column, from, () -> convert(value, type));
  }

  private Literal inColumn(ColumnDescriptor column, int index, Supplier<Literal> conversion) {
    try {
      return conversion.get();
    } catch (SteleException failure) {
      throw tokens.error(
          failure.code(),
          "Row " + (rows.size() + 1) + ", column '" + column.name() + "': " + failure.getMessage(),
          index);
    }
  }

  private static Literal convert(Literal value, DataType type) {
    if (value.type().equals(type)) {
      return value;
    }
    VectorBuilder single = VectorBuilder.of(value.type());
    single.append(value);
    return Casts.cast(single.build(), value.type(), type, Scratch.forOneRow()).literal(0, type);
  }
}
