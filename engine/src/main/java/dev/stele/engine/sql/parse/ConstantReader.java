package dev.stele.engine.sql.parse;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.ValueParser;
import dev.stele.engine.sql.parse.Token.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;

/** Reads the constants of a statement: its literals, and the values bound to its parameters. */
public final class ConstantReader {
  private static final int LARGEINT_BITS = 128;

  private final Tokens tokens;
  private final List<Literal> parameters;

  public ConstantReader(Tokens tokens, List<Literal> parameters) {
    int marks = tokens.parameterMarks().size();
    if (marks != parameters.size()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "The statement has " + marks + " parameters, but " + parameters.size() + " were given");
    }
    this.tokens = tokens;
    this.parameters = parameters;
  }

  /** How many tokens the constant at an index takes; 0 if there is none. A sign counts as part. */
  public int length(int index) {
    Token token = tokens.get(index);
    if (token.kind() == Kind.NUMBER || token.kind() == Kind.STRING) {
      return 1;
    }
    return switch (token.keyword()) {
      case "?", "NULL", "TRUE", "FALSE" -> 1;
      case "-", "+" -> tokens.get(index + 1).kind() == Kind.NUMBER ? 2 : 0;
      case "DATE", "DATETIME", "TIMESTAMP" -> tokens.get(index + 1).kind() == Kind.STRING ? 2 : 0;
      default -> 0;
    };
  }

  /** The constant at an index where {@link #length} found one. */
  public Literal read(int index) {
    Token token = tokens.get(index);
    String next = tokens.get(index + 1).text();
    return tokens.at(
        index,
        () ->
            switch (token.keyword()) {
              case "?" -> parameters.get(Collections.binarySearch(tokens.parameterMarks(), index));
              case "NULL" -> Literal.nullOf(DataType.TINYINT);
              case "TRUE" -> Literal.TRUE;
              case "FALSE" -> Literal.FALSE;
              case "-", "+" -> number(token.text() + next);
              case "DATE" -> ValueParser.parse(next, DataType.DATE);
              case "DATETIME", "TIMESTAMP" -> datetime(next);
              default ->
                  token.kind() == Kind.STRING ? Literal.of(token.text()) : number(token.text());
            });
  }

  private static Literal datetime(String text) {
    int point = text.indexOf('.');
    int digits = point < 0 ? 0 : text.strip().length() - point - 1;
    return ValueParser.parse(
        text, DataType.datetime(Math.clamp(digits, 0, DataType.MAX_DATETIME_PRECISION)));
  }

  private static Literal number(String text) {
    if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      return ValueParser.parse(text, DataType.DOUBLE);
    }
    // Reading n digits takes time quadratic in n, so a hopeless length is refused unread.
    if (text.length() <= 4 * DataType.MAX_DECIMAL_PRECISION) {
      BigDecimal value = new BigDecimal(text);
      BigInteger unscaled = value.unscaledValue();
      int precision = Math.max(value.precision(), value.scale());
      if (text.indexOf('.') < 0 && unscaled.bitLength() < LARGEINT_BITS) {
        return new Literal(integerType(unscaled.bitLength()), unscaled);
      }
      if (precision <= DataType.MAX_DECIMAL_PRECISION) {
        return new Literal(DataType.decimal(precision, value.scale()), unscaled);
      }
    }
    throw new SteleException(
        ErrorCode.NUMERIC_OVERFLOW,
        "The number has too many digits for LARGEINT or DECIMAL; add an exponent for a DOUBLE");
  }

  private static DataType integerType(int bits) {
    if (bits < Short.SIZE) {
      return bits < Byte.SIZE ? DataType.TINYINT : DataType.SMALLINT;
    }
    if (bits < Long.SIZE) {
      return bits < Integer.SIZE ? DataType.INT : DataType.BIGINT;
    }
    return DataType.LARGEINT;
  }
}
