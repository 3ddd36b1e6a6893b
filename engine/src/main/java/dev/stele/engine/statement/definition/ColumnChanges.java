package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.Aggregation;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.CalendarValues;
import dev.stele.engine.sql.parse.ddl.Alteration;
import dev.stele.engine.sql.parse.ddl.TableSyntax;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Adds, drops and modifies a column. No data is rewritten, so a change is refused unless every
 * stored row keeps its values, its place in the sort order, its partition and its bucket.
 */
final class ColumnChanges {
  private final TableDescriptor table;

  ColumnChanges(TableDescriptor table) {
    this.table = table;
  }

  /** A new column is constant in the stored rows, so they stay sorted wherever it joins the key. */
  TableDescriptor add(Alteration.AddColumn add, Occasion occasion) {
    ColumnDescriptor column = ColumnDefinitions.describe(table.nextId(), add.column());
    boolean key =
        add.column().key()
            || (table.keyModel() == KeyModel.AGGREGATE && column.aggregation() == Aggregation.NONE);
    int position =
        add.position() != null
            ? position(add.position(), table.columns())
            : key ? table.keyCount() : table.visibleColumns().size();
    // A DUPLICATE key is only an order, so a column that is put inside it simply joins it.
    key |= table.keyModel() == KeyModel.DUPLICATE && position < table.keyCount();
    if (key ? position > table.keyCount() : position < table.keyCount()) {
      throw invalid(
          "Key columns come before value columns, so '%s' cannot be added there as a %s column"
              .formatted(column.name(), key ? "key" : "value"));
    }
    List<ColumnDescriptor> columns = new ArrayList<>(table.columns());
    columns.add(position, column.withBackfill(backfill(column, occasion)));
    return table.toBuilder().columns(columns).keyCount(table.keyCount() + (key ? 1 : 0)).build();
  }

  /** The column's indexes go with it. */
  TableDescriptor drop(String name) {
    ColumnDescriptor column = find("DROP COLUMN", name);
    int position = table.positionOf(column.id());
    boolean endsSortKey =
        table.keyModel() == KeyModel.DUPLICATE && position == table.keyCount() - 1;
    Optional<String> role = endsSortKey ? placingRole(column) : role(column);
    if (role.isPresent()) {
      throw invalid("Column '%s' is %s, so it cannot be dropped".formatted(name, role.get()));
    }
    List<ColumnDescriptor> columns = new ArrayList<>(table.columns());
    columns.remove(position);
    return table.toBuilder()
        .columns(columns)
        .keyCount(table.keyCount() - (endsSortKey ? 1 : 0))
        .indexes(table.indexes().stream().filter(index -> index.columnId() != column.id()).toList())
        .build();
  }

  /** What the definition does not state stays as it is. */
  TableDescriptor modify(Alteration.ModifyColumn modify) {
    TableSyntax.Column syntax = modify.column();
    ColumnDescriptor old = find("MODIFY COLUMN", syntax.name());
    checkModification(old, syntax);
    DataType type = syntax.type();
    boolean nullable = Objects.requireNonNullElse(syntax.nullable(), old.nullable());
    ColumnDefault value = old.defaultValue();
    if (syntax.defaultValue() != null) {
      value = ColumnDefinitions.defaultValue(syntax, nullable);
    } else if (value instanceof ColumnDefault.Constant(Literal constant)) {
      value = new ColumnDefault.Constant(Widening.convert(constant, type));
    }
    return put(
        new ColumnDescriptor(
            old.id(),
            old.name(),
            type,
            nullable,
            value,
            Objects.requireNonNullElse(syntax.comment(), old.comment()),
            old.aggregation(),
            Widening.convert(old.backfill(), type)),
        modify.position());
  }

  TableDescriptor rename(String name, String newName) {
    return put(find("RENAME COLUMN", name).withName(ColumnDefinitions.checkedName(newName)), null);
  }

  TableDescriptor comment(String name, String comment) {
    return put(find("MODIFY COLUMN", name).withComment(comment), null);
  }

  private void checkModification(ColumnDescriptor old, TableSyntax.Column wanted) {
    String refusal = "Column '" + old.name() + "' cannot ";
    String change = refusal + "change from " + old.type() + " to " + wanted.type();
    if (!Widening.holds(wanted.type(), old.type())) {
      throw invalid(
          change
              + ": only a type that holds every value of the old one will do."
              + " Copy the table with CREATE TABLE ... AS, and then use REPLACE WITH TABLE.");
    }
    Optional<String> role = role(old);
    if (role.isPresent() && !old.type().sharesRepresentationWith(wanted.type())) {
      throw invalid(change + ", which is stored differently, because it is " + role.get());
    }
    if (old.nullable() && Objects.equals(wanted.nullable(), false)) {
      throw invalid(refusal + "become NOT NULL, because stored rows may have NULL in it");
    }
    if (wanted.aggregation() != Aggregation.NONE && wanted.aggregation() != old.aggregation()) {
      throw invalid(refusal + "change its aggregation to " + wanted.aggregation());
    }
    if (wanted.key() && table.positionOf(old.id()) >= table.keyCount()) {
      throw invalid(refusal + "join the key, because stored rows are not sorted by it");
    }
  }

  private TableDescriptor put(ColumnDescriptor column, Alteration.@Nullable Position wanted) {
    List<ColumnDescriptor> columns = new ArrayList<>(table.columns());
    int from = table.positionOf(column.id());
    columns.remove(from);
    int to = wanted == null ? from : position(wanted, columns);
    if (to != from && Math.min(to, from) < table.keyCount()) {
      throw invalid("Column '" + column.name() + "' cannot move there: the key would change");
    }
    columns.add(to, column);
    return table.toBuilder().columns(columns).build();
  }

  /** What the table relies on a column for, if anything. */
  private Optional<String> role(ColumnDescriptor column) {
    if (Objects.equals(table.sequenceColumnId(), column.id())) {
      return Optional.of("the sequence column");
    }
    boolean key = table.positionOf(column.id()) < table.keyCount();
    return placingRole(column).or(() -> key ? Optional.of("a key column") : Optional.empty());
  }

  private Optional<String> placingRole(ColumnDescriptor column) {
    if (table.partitioning().columnIds().contains(column.id())) {
      return Optional.of("a partition column");
    }
    return table.distribution().columnIds().contains(column.id())
        ? Optional.of("a bucket column")
        : Optional.empty();
  }

  private ColumnDescriptor find(String clause, String name) {
    return TableDefinition.find(clause, name, table.columns());
  }

  private static int position(Alteration.Position position, List<ColumnDescriptor> columns) {
    String after = position.after();
    return after == null ? 0 : columns.indexOf(TableDefinition.find("AFTER", after, columns)) + 1;
  }

  private static Literal backfill(ColumnDescriptor column, Occasion occasion) {
    DataType type = column.type();
    return switch (column.defaultValue()) {
      case ColumnDefault.Constant(Literal value) -> value;
      case ColumnDefault.CurrentTime _ ->
          CalendarValues.literal(occasion.localTime().truncatedTo(ChronoUnit.SECONDS), type);
      case null -> {
        if (!column.nullable()) {
          throw invalid(
              "Column '" + column.name() + "' is NOT NULL, so stored rows need a DEFAULT for it");
        }
        yield Literal.nullOf(type);
      }
    };
  }
}
