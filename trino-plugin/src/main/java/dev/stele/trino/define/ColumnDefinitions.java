package dev.stele.trino.define;

import dev.stele.api.table.Aggregation;
import dev.stele.api.type.DataType;
import dev.stele.trino.table.Columns;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the definition of a column in Stele's DDL. */
public final class ColumnDefinitions {
  public static final List<PropertyMetadata<?>> PROPERTIES =
      List.of(
          PropertyMetadata.enumProperty(
              Columns.AGGREGATION,
              "How an aggregate table combines the column's values",
              Aggregation.class,
              null,
              false));

  /**
   * A literal as Trino prints it, if it has quotes: {@code 'text'} or {@code DATE '2025-03-09'}.
   */
  private static final Pattern QUOTED = Pattern.compile("(?:\\w+ )?'(.*)'", Pattern.DOTALL);

  private ColumnDefinitions() {}

  static String sql(ColumnMetadata column, DataType type) {
    Object aggregation = column.getProperties().getOrDefault(Columns.AGGREGATION, Aggregation.NONE);
    return Sql.name(column.getName())
        + " "
        + type
        + (aggregation.equals(Aggregation.NONE) ? "" : " " + aggregation)
        + (column.isNullable() ? " NULL" : " NOT NULL")
        + column
            .getDefaultValue()
            .filter(literal -> !isNull(literal))
            .map(ColumnDefinitions::defaultClause)
            .orElse("")
        + column.getComment().map(comment -> " COMMENT " + Sql.value(comment)).orElse("");
  }

  static String defaultClause(String trinoLiteral) {
    Matcher quoted = QUOTED.matcher(trinoLiteral);
    String text = quoted.matches() ? quoted.group(1).replace("''", "'") : trinoLiteral;
    return " DEFAULT " + Sql.value(isNull(trinoLiteral) ? null : text);
  }

  private static boolean isNull(String trinoLiteral) {
    return trinoLiteral.equalsIgnoreCase("null");
  }
}
