package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.IndexDescriptor.Kind;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.function.text.TextAnalysis;
import dev.stele.engine.sql.parse.ddl.TableSyntax;
import dev.stele.engine.storage.index.IndexDefinitions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds indexes to a definition and removes them. */
public final class TableIndexes {
  private static final Pattern LISTED_NAME = Pattern.compile("`((?:[^`]++|``)*+)`|[^,\\s][^,]*");

  private TableIndexes() {}

  /** An inverted index, by name in any letter case. */
  public static IndexDescriptor require(TableDescriptor table, String name) {
    return find(table, name)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.INVALID_STATEMENT,
                    "Table %s has no index '%s'. SHOW INDEX lists those that exist."
                        .formatted(table.name(), name)));
  }

  static Optional<IndexDescriptor> find(TableDescriptor table, String name) {
    return of(table, Kind.INVERTED).filter(index -> index.name().equalsIgnoreCase(name)).findAny();
  }

  static Stream<IndexDescriptor> of(TableDescriptor table, Kind kind) {
    return table.indexes().stream().filter(index -> index.kind() == kind);
  }

  static TableDescriptor add(TableDescriptor table, TableSyntax.Index syntax) {
    String name = Names.checked("index", syntax.name());
    if (find(table, name).isPresent()) {
      throw invalid("Two indexes are named '" + name + "'");
    }
    int columnId = TableDefinition.find("INDEX " + name, syntax.column(), table.columns()).id();
    return plus(
        table,
        new IndexDescriptor(
            table.nextId(), name, Kind.INVERTED, columnId, syntax.properties(), syntax.comment()));
  }

  static TableDescriptor drop(TableDescriptor table, String name) {
    IndexDescriptor dropped = require(table, name);
    return keep(table, index -> index.id() != dropped.id());
  }

  /** Gives Bloom filters to these columns, and to no others. */
  static TableDescriptor setBloomFilters(TableDescriptor table, String columnList) {
    List<String> names =
        LISTED_NAME
            .matcher(columnList)
            .results()
            .map(
                name ->
                    name.group(1) == null ? name.group().strip() : name.group(1).replace("``", "`"))
            .toList();
    List<Integer> columnIds =
        TableDefinition.find(TableProperties.BLOOM_COLUMNS, names, table.columns()).stream()
            .map(ColumnDescriptor::id)
            .toList();
    TableDescriptor changed =
        keep(table, index -> index.kind() != Kind.BLOOM || columnIds.contains(index.columnId()));
    for (int columnId : columnIds) {
      if (of(changed, Kind.BLOOM).noneMatch(index -> index.columnId() == columnId)) {
        changed =
            plus(
                changed,
                new IndexDescriptor(changed.nextId(), "", Kind.BLOOM, columnId, Map.of(), ""));
      }
    }
    return changed;
  }

  /** The list that {@link #setBloomFilters} reads; empty if there are none. */
  static String bloomFilters(TableDescriptor table) {
    return of(table, Kind.BLOOM)
        .map(index -> table.column(index.columnId()).name())
        .map(name -> name.matches("\\w+") ? name : "`" + name.replace("`", "``") + "`")
        .collect(Collectors.joining(", "));
  }

  /** Checks that each index suits its column, and that no two do one job. */
  static void check(TableDescriptor table) {
    record Job(int columnId, Kind kind, boolean tokenized) {}
    Map<Job, IndexDescriptor> jobs = new HashMap<>();
    for (IndexDescriptor index : table.indexes()) {
      ColumnDescriptor column = table.column(index.columnId());
      IndexDefinitions.check(index, column);
      boolean tokenized = TextAnalysis.of(index).splitsWords();
      IndexDescriptor other = jobs.put(new Job(column.id(), index.kind(), tokenized), index);
      if (other != null) {
        throw invalid(
            "Column '%s' already has index '%s'. It may have one with a parser and one without."
                .formatted(column.name(), other.name()));
      }
    }
  }

  private static TableDescriptor plus(TableDescriptor table, IndexDescriptor index) {
    TableDescriptor changed =
        table.withIndexes(Stream.concat(table.indexes().stream(), Stream.of(index)).toList());
    check(changed);
    return changed;
  }

  private static TableDescriptor keep(TableDescriptor table, Predicate<IndexDescriptor> test) {
    return table.withIndexes(table.indexes().stream().filter(test).toList());
  }
}
