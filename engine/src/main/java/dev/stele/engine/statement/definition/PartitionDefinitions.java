package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.AutoBuckets;
import dev.stele.engine.metadata.NewPartition;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.metadata.TableState;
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
public final class PartitionDefinitions {
  private final TableDescriptor table;
  private final List<ColumnDescriptor> columns;
  private final int usualBuckets;
  private final Occasion occasion;
  private final NavigableSet<RangeBound> ends = new TreeSet<>();

  private PartitionDefinitions(TableDescriptor table, int usualBuckets, Occasion occasion) {
    this.table = table;
    this.columns = table.partitioning().columnIds().stream().map(table::column).toList();
    this.usualBuckets = usualBuckets;
    this.occasion = occasion;
    for (PartitionDescriptor partition : table.partitions()) {
      recordEnd(partition.bounds());
    }
  }

  /** The partitions of a new table. An unpartitioned one has one, which bears the table's name. */
  public static List<NewPartition> initial(
      TableDescriptor table, List<PartitionSyntax> definitions, Occasion occasion) {
    int buckets = table.distribution().buckets();
    if (table.partitioning().kind() == Partitioning.Kind.NONE) {
      return List.of(
          new NewPartition(
              table.name().table(), new PartitionBounds.Everything(), buckets, table.placement()));
    }
    PartitionDefinitions reader = new PartitionDefinitions(table, buckets, occasion);
    List<NewPartition> partitions = new ArrayList<>();
    for (PartitionSyntax definition : definitions) {
      partitions.addAll(reader.expand(definition));
      PartitionRules.checkPartitionCount(partitions.size());
    }
    return PartitionSchedule.complete(table, partitions, occasion);
  }

  /** The partitions that ALTER TABLE adds. */
  public static List<NewPartition> added(
      TableState state, PartitionSyntax definition, Occasion occasion) {
    return new PartitionDefinitions(state.descriptor(), AutoBuckets.next(state), occasion)
        .expand(definition);
  }

  /** Partitions like those of a table, for another table with this name. */
  public static List<NewPartition> like(TableDescriptor source, String name) {
    boolean partitioned = source.partitioning().kind() != Partitioning.Kind.NONE;
    return source.partitions().stream()
        .map(
            each ->
                new NewPartition(
                    partitioned ? each.name() : name,
                    each.bounds(),
                    each.tabletIds().size(),
                    each.placement()))
        .toList();
  }

  private List<NewPartition> expand(PartitionSyntax definition) {
    List<NewPartition> partitions =
        switch (definition) {
          case PartitionSyntax.Single single -> List.of(single(single));
          case PartitionSyntax.Series series -> {
            if (table.partitioning().kind() != Partitioning.Kind.RANGE || columns.size() > 1) {
              throw invalid("FROM ... TO ... INTERVAL needs PARTITION BY RANGE on one column");
            }
            yield PartitionSeries.expand(
                series, columns.getFirst(), usualBuckets, table.placement());
          }
        };
    partitions.forEach(partition -> recordEnd(partition.bounds()));
    return partitions;
  }

  private NewPartition single(PartitionSyntax.Single definition) {
    String name = Names.checked("partition", definition.name());
    return new NewPartition(
        name,
        bounds(definition.values(), "In partition '" + name + "'"),
        buckets(definition.buckets()),
        Placements.ofPartition(table.placement(), definition.properties(), occasion));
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
        literals.add(ColumnDefinitions.parse(text, column.name(), column.type(), place));
      } else if (value == Keyword.NULL) {
        literals.add(Literal.nullOf(column.type()));
      } else {
        throw invalid("%s: %s is not a value of '%s'".formatted(place, value, column.name()));
      }
    }
    return literals;
  }

  private int buckets(TableSyntax.@Nullable Buckets syntax) {
    if (syntax == null) {
      return usualBuckets;
    }
    Distribution own = TableDefinition.redistribute(table, syntax);
    return syntax.count() == null ? usualBuckets : own.buckets();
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
