package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.sql.parse.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and writes the two properties that give a UNIQUE KEY table a sequence column. */
final class SequenceColumn {
  static final String NAME = "function_column.sequence_col";
  static final String TYPE = "function_column.sequence_type";

  private static final Pattern TYPE_TEXT = Pattern.compile("\\s*(\\w+)\\s*(?:\\((\\d)\\))?\\s*");

  private SequenceColumn() {}

  static TableDescriptor define(TableDescriptor table, Map<String, String> properties) {
    String name = properties.get(NAME);
    String type = properties.get(TYPE);
    if (name != null && type != null) {
      throw invalid("A table may have '%s' or '%s', but not both".formatted(NAME, TYPE));
    }
    if (name != null) {
      requireUnique(table, NAME);
      ColumnDescriptor column = TableDefinition.find(NAME, name, table.columns());
      if (!orders(column.type()) || table.keyColumns().contains(column)) {
        throw PropertyValues.wrong(NAME, name, "an integer, DATE or DATETIME value column");
      }
      return table.toBuilder().sequenceColumnId(column.id()).build();
    }
    if (type != null) {
      requireUnique(table, TYPE);
      int id = table.nextId();
      List<ColumnDescriptor> columns = new ArrayList<>(table.columns());
      columns.add(new ColumnDescriptor(id, ColumnDescriptor.SEQUENCE, type(type), true, null, ""));
      return table.toBuilder().columns(columns).sequenceColumnId(id).build();
    }
    return table;
  }

  static Map<String, String> properties(TableDescriptor table) {
    return table
        .sequenceColumn()
        .map(
            column ->
                column.isHidden()
                    ? Map.of(TYPE, column.type().toString())
                    : Map.of(NAME, column.name()))
        .orElse(Map.of());
  }

  static void requireUnique(TableDescriptor table, String property) {
    if (table.keyModel() != KeyModel.UNIQUE) {
      throw invalid("Property '" + property + "' is only for UNIQUE KEY tables");
    }
  }

  private static DataType type(String text) {
    Matcher parts = TYPE_TEXT.matcher(text);
    if (parts.matches()) {
      List<Integer> sizes = Stream.ofNullable(parts.group(2)).map(Integer::valueOf).toList();
      DataType type = TypeNames.resolve(parts.group(1).toUpperCase(Locale.ROOT), sizes);
      if (orders(type)) {
        return type;
      }
    }
    throw PropertyValues.wrong(TYPE, text, "an integer type, DATE or DATETIME");
  }

  private static boolean orders(DataType type) {
    return type.kind().isInteger() || type.kind().isTemporal();
  }
}
