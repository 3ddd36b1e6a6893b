package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.commit.LoadOptions.Mode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The columns that a load's batches hold.
 *
 * @param given in the order of the batches
 */
record LoadColumns(TableDescriptor table, List<ColumnDescriptor> given, Mode mode) {
  /**
   * Fails if a name is unknown or repeated, or if the mode needs a column that is left out.
   *
   * @param names none means the visible columns
   */
  static LoadColumns of(TableDescriptor table, List<String> names, Mode mode) {
    List<ColumnDescriptor> given =
        names.isEmpty()
            ? table.visibleColumns()
            : names.stream().map(name -> resolve(table, name)).toList();
    Set<ColumnDescriptor> seen = new HashSet<>();
    for (ColumnDescriptor column : given) {
      if (!seen.add(column)) {
        throw invalid("Column '" + column.name() + "' is named twice");
      }
    }
    LoadColumns columns = new LoadColumns(table, given, mode);
    switch (mode) {
      case WHOLE_ROWS -> table.sequenceColumn().ifPresent(columns::requireSequence);
      case PARTIAL_ROWS -> columns.requireKey("A partial update");
      case KEYS_TO_DELETE -> {
        columns.requireKey("A load that deletes keys");
        if (given.contains(table.deleteSignColumn().orElseThrow())) {
          throw invalid(
              "A load that deletes all its keys takes no " + ColumnDescriptor.DELETE_SIGN);
        }
      }
      case NO_ROWS -> {}
    }
    return columns;
  }

  /** The ids of the columns whose values replace, or combine with, those that are stored. */
  Set<Integer> supplied() {
    return table.columns().stream()
        .filter(
            column ->
                mode == Mode.WHOLE_ROWS
                    || given.contains(column)
                    || column.name().equals(ColumnDescriptor.DELETE_SIGN))
        .map(ColumnDescriptor::id)
        .collect(Collectors.toUnmodifiableSet());
  }

  private void requireSequence(ColumnDescriptor sequence) {
    if (!given.contains(sequence)
        && !(sequence.defaultValue() instanceof ColumnDefault.CurrentTime)) {
      throw invalid(
          "Table %s orders the rows of a key by column '%s', so the load must name that column"
              .formatted(table.name(), sequence.name()));
    }
  }

  private void requireKey(String load) {
    if (table.keyModel() != KeyModel.UNIQUE) {
      throw invalid(
          "%s needs a UNIQUE KEY table, but %s has a key of the %s model"
              .formatted(load, table.name(), table.keyModel()));
    }
    for (ColumnDescriptor key : table.keyColumns()) {
      if (!given.contains(key)) {
        throw invalid(load + " must name every key column, but leaves out '" + key.name() + "'");
      }
    }
  }

  private static ColumnDescriptor resolve(TableDescriptor table, String name) {
    return table
        .findColumn(name)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.COLUMN_NOT_FOUND,
                    "Table " + table.name() + " has no column '" + name + "'"));
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_STATEMENT, message);
  }
}
