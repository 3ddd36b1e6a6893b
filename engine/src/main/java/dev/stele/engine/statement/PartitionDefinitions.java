package dev.stele.engine.statement;

import static dev.stele.engine.statement.TableDefinition.invalid;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.NewPartition;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.sql.parse.ddl.PartitionSyntax;
import dev.stele.engine.sql.parse.ddl.TableSyntax;
import dev.stele.engine.sql.parse.ddl.ValueSyntax;
import dev.stele.engine.sql.parse.ddl.ValueSyntax.Keyword;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out the bounds of the partitions that one statement adds to a table. The metadata checks
 * that they do not overlap.
 */
final class PartitionDefinitions {
  private final TableDescriptor table;
  private final List<ColumnDescriptor> columns;
  private final List<String> warnings;
  private final NavigableSet<RangeBound> ends = new TreeSet<>();

  /** Warnings about the partitions' properties are added to the list. */
  PartitionDefinitions(TableDescriptor table, List<String> warnings) {
    this.table = table;
    this.columns = table.partitioning().columnIds().stream().map(table::column).toList();
    this.warnings = warnings;
    for (PartitionDescriptor partition : table.partitions()) {
      recordEnd(partition.bounds());
    }
  }

  /** The partitions of a new table. An unpartitioned one has one, which bears the table's name. */
  List<NewPartition> all(List<PartitionSyntax> definitions) {
    int buckets = table.distribution().buckets();
    if (table.partitioning().kind() == Partitioning.Kind.NONE) {
      return List.of(
          new NewPartition(table.name().table(), new PartitionBounds.Everything(), buckets));
    }
    List<NewPartition> partitions = new ArrayList<>();
    for (PartitionSyntax definition : definitions) {
      switch (definition) {
        case PartitionSyntax.Single single -> partitions.add(single(single));
        case PartitionSyntax.Series series -> {
          if (table.partitioning().kind() != Partitioning.Kind.RANGE || columns.size() > 1) {
            throw invalid("FROM ... TO ... INTERVAL needs PARTITION BY RANGE on one column");
          }
          for (NewPartition partition :
              PartitionSeries.expand(series, columns.getFirst(), buckets)) {
            recordEnd(partition.bounds());
            partitions.add(partition);
          }
        }
      }
      PartitionRules.checkPartitionCount(partitions.size());
    }
    return partitions;
  }

  NewPartition single(PartitionSyntax.Single definition) {
    String name = Names.checked("partition", definition.name());
    TableProperties.check(definition.properties(), warnings);
    PartitionBounds bounds = bounds(definition.values(), "In partition '" + name + "'");
    recordEnd(bounds);
    return new NewPartition(name, bounds, buckets(name, definition.buckets()));
  }

  private PartitionBounds bounds(PartitionSyntax.Values values, String place) {
    Partitioning.Kind kind = table.partitioning().kind();
    if (kind == Partitioning.Kind.RANGE && values instanceof PartitionSyntax.Range range) {
      RangeBound upper = bound(range.upper(), place);
      RangeBound lower =
          range.lower() == null
              ? Objects.requireNonNullElse(ends.lower(upper), RangeBound.MIN)
              : bound(range.lower(), place);
      return new PartitionBounds.KeyRange(lower, upper);
    }
    if (kind == Partitioning.Kind.LIST && values instanceof PartitionSyntax.In in) {
      return new PartitionBounds.KeyList(in.keys().stream().map(key -> key(key, place)).toList());
    }
    throw invalid(
        switch (kind) {
          case NONE -> "Table " + table.name() + " is not partitioned";
          case RANGE -> place + ": a RANGE partition needs VALUES LESS THAN or VALUES [a, b)";
          case LIST -> place + ": a LIST partition needs VALUES IN";
        });
  }

  private RangeBound bound(List<ValueSyntax> values, String place) {
    if (values.size() > columns.size()) {
      throw wrongCount(values, place);
    }
    int given = 0;
    while (given < values.size()
        && values.get(given) != Keyword.MAXVALUE
        && values.get(given) != Keyword.MIN_VALUE) {
      given++;
    }
    List<ValueSyntax> rest = values.subList(given, values.size());
    if (rest.stream().distinct().count() > 1) {
      throw invalid("%s: only %2$s can follow %2$s".formatted(place, rest.getFirst()));
    }
    return new RangeBound(
        literals(values.subList(0, given), place), rest.contains(Keyword.MAXVALUE));
  }

  private List<Literal> key(List<ValueSyntax> values, String place) {
    if (values.size() != columns.size()) {
      throw wrongCount(values, place);
    }
    return literals(values, place);
  }

  private List<Literal> literals(List<ValueSyntax> values, String place) {
    List<Literal> literals = new ArrayList<>();
    for (ValueSyntax value : values) {
      ColumnDescriptor column = columns.get(literals.size());
      if (value instanceof ValueSyntax.Text(String text)) {
        literals.add(TableDefinition.parse(text, column.name(), column.type(), place));
      } else if (value == Keyword.NULL) {
        literals.add(Literal.nullOf(column.type()));
      } else {
        throw invalid("%s: %s is not a value of '%s'".formatted(place, value, column.name()));
      }
    }
    return literals;
  }

  private int buckets(String partition, TableSyntax.@Nullable Buckets syntax) {
    Distribution usual = table.distribution();
    if (syntax == null) {
      return usual.buckets();
    }
    Distribution own = TableDefinition.distribution(syntax, table.columns(), usual.buckets());
    if (!own.columnIds().equals(usual.columnIds())) {
      throw invalid(
          "Partition '%s' may have its own number of buckets, but must be distributed as its table"
              .formatted(partition));
    }
    return own.buckets();
  }

  private void recordEnd(PartitionBounds bounds) {
    if (bounds instanceof PartitionBounds.KeyRange range) {
      ends.add(range.upper());
    }
  }

  private RuntimeException wrongCount(List<ValueSyntax> values, String place) {
    return invalid(
        "%s: expected a value for each of %s, but found %d"
            .formatted(
                place, columns.stream().map(ColumnDescriptor::name).toList(), values.size()));
  }
}
