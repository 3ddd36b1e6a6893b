package dev.stele.server.http;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.format.FieldMapping;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which columns a Stream Load fills, and from which of its fields. */
final class StreamLoadFields {
  private final TableDescriptor table;
  private final List<String> names;

  /** Whether the request names the fields, so that a header row does not. */
  private final boolean named;

  /** The field that fills the hidden sequence column, if it goes by another name. */
  private final @Nullable String sequenceField;

  StreamLoadFields(TableDescriptor table, StreamLoadOptions options) {
    this.table = table;
    this.named = !options.fieldNames().isEmpty();
    this.names = new ArrayList<>(options.fieldNames());
    if (!named) {
      table.visibleColumns().forEach(column -> names.add(column.name()));
      names.addAll(options.hiddenColumns());
    }
    this.sequenceField = options.sequenceField() == null ? null : checked(options.sequenceField());
  }

  /**
   * As in Doris, a name that is no column marks a field to drop; but only if every column is named,
   * so that a misspelt name cannot lose a column's values.
   */
  List<String> columns() {
    boolean namesAll = named && table.visibleColumns().stream().allMatch(all -> has(all.name()));
    List<String> columns = new ArrayList<>(names);
    columns.removeIf(
        name ->
            table.findColumn(name).isEmpty()
                && (name.equalsIgnoreCase(sequenceField) || (namesAll && !looksHidden(name))));
    if (sequenceField != null) {
      columns.add(ColumnDescriptor.SEQUENCE);
    }
    return columns;
  }

  /**
   * The field of each of the load's columns.
   *
   * @param header the fields of the header row; none if there is no such row
   */
  FieldMapping mapping(List<ColumnDescriptor> columns, List<String> header) {
    List<ColumnDescriptor> sources = columns.stream().map(this::source).toList();
    return FieldMapping.byName(sources, !named && header.size() == names.size() ? header : names)
        .or(() -> FieldMapping.byName(sources, names))
        .orElseThrow(() -> invalid("The field '" + sequenceField + "' is named twice."));
  }

  private ColumnDescriptor source(ColumnDescriptor column) {
    return sequenceField != null && column.name().equals(ColumnDescriptor.SEQUENCE)
        ? column.withName(sequenceField)
        : column;
  }

  /** Dropping a delete sign that the table cannot take would turn deletions into insertions. */
  private static boolean looksHidden(String name) {
    return name.regionMatches(true, 0, "__DORIS_", 0, "__DORIS_".length());
  }

  private boolean has(String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  private @Nullable String checked(String field) {
    ColumnDescriptor sequence =
        table
            .sequenceColumn()
            .orElseThrow(() -> badSequence(field, table.name() + " has no sequence column"));
    if (!has(field)) {
      throw badSequence(field, "the load has no such field");
    }
    if (sequence.name().equalsIgnoreCase(field)) {
      return null;
    }
    if (!sequence.isHidden()) {
      throw badSequence(field, "the table's sequence column is '" + sequence.name() + "'");
    }
    return field;
  }

  private static SteleException badSequence(String field, String fault) {
    return invalid(
        "The header function_column.sequence_col is '" + field + "', but " + fault + ".");
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
