package dev.stele.engine.sql.analyze;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.ValueParser;
import dev.stele.engine.function.text.TextAnalysis;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.source.external.TableReference;
import dev.stele.engine.source.external.TableVersion;
import dev.stele.engine.sql.parse.Placeholder;
import dev.stele.engine.sql.parse.Tokens;
import dev.stele.engine.sql.subquery.Variables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the tables of one statement and scans them. */
final class TableBinder {
  private final TableLookup lookup;
  private final SessionFacts session;
  private final ViewBinder views = new ViewBinder();
  private final Set<Variable> notNullColumns = new HashSet<>();
  private final Map<Expression, TextAnalysis> analyses = new HashMap<>();

  TableBinder(TableLookup lookup, SessionFacts session) {
    this.lookup = lookup;
    this.session = session;
  }

  /** The table with a name of one, two or three parts. */
  TableDescriptor find(List<String> name) {
    return find(namespace().qualify(name));
  }

  TableDescriptor find(TableName full) {
    return full.isInternal()
        ? lookup.table(full)
        : lookup.external(new TableReference.Named(full, TableVersion.CURRENT));
  }

  /** The view of this name, to read. */
  Optional<ViewDescriptor> findView(TableName name) {
    Optional<ViewDescriptor> view = lookup.view(name);
    view.ifPresent(_ -> lookup.requireReadable(name));
    return view;
  }

  /** Scans an earlier state of a table. */
  Relation scanAsOf(TableName full, Placeholder.AsOf asOf, Variables variables) {
    TableVersion version = version(asOf);
    if (full.isInternal()) {
      version.requireCurrent(full.toString());
    }
    lookup.requireReadable(full);
    return scanOutside(full, version, variables);
  }

  /** Scans a table of information_schema. */
  Relation scanSystem(TableName full, Variables variables) {
    return scanOutside(full, TableVersion.CURRENT, variables);
  }

  private Relation scanOutside(TableName full, TableVersion version, Variables variables) {
    TableDescriptor table = lookup.external(new TableReference.Named(full, version));
    return scan(table, qualifier(full), List.of(), variables);
  }

  /** Scans the result of a table function. */
  Relation call(String function, Map<String, String> arguments, Variables variables) {
    String name = function.toLowerCase(Locale.ROOT);
    views.refuseSecrets(arguments);
    return scan(
        lookup.external(new TableReference.Called(name, arguments)),
        List.of(function),
        List.of(),
        variables);
  }

  /** The table's column that a token names. */
  static ColumnDescriptor column(TableDescriptor table, Tokens tokens, int index) {
    String name = tokens.get(index).text();
    return table
        .findColumn(name)
        .orElseThrow(
            () ->
                tokens.error(
                    ErrorCode.COLUMN_NOT_FOUND,
                    "Table " + table.name() + " has no column '" + name + "'",
                    index));
  }

  /** The table's partitions that some tokens name, each once. */
  static List<Long> partitionIds(TableDescriptor table, Tokens tokens, List<Integer> namesAt) {
    return namesAt.stream()
        .map(
            index ->
                tokens.at(
                    index, () -> PartitionRules.require(table, tokens.get(index).text()).id()))
        .distinct()
        .toList();
  }

  /** Scans some partitions, or with none named all of them. */
  Relation scan(TableDescriptor table, List<Long> partitionIds, Variables variables) {
    lookup.requireReadable(table.name());
    return scan(table, qualifier(table.name()), partitionIds, variables);
  }

  private Relation scan(
      TableDescriptor table, List<String> qualifier, List<Long> partitionIds, Variables variables) {
    List<Variable> outputs = new ArrayList<>();
    List<Integer> ids = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (ColumnDescriptor column : table.columns()) {
      Variable variable = variables.create(column.name(), column.type().inZone(session.zone()));
      outputs.add(variable);
      ids.add(column.id());
      columns.add(new Column(qualifier, column.name(), variable, false, column.isHidden()));
      if (column.type().kind().isText()) {
        analyses.put(variable, TextAnalysis.ofColumn(table, column.id()));
      }
      if (!column.nullable()) {
        notNullColumns.add(variable);
      }
    }
    return new Relation(new Scan(table.name(), outputs, ids, partitionIds), columns);
  }

  /** How MATCH cuts a value into words: as its column's index says, if it is a table's column. */
  TextAnalysis analysisOf(Expression value) {
    return analyses.getOrDefault(value, TextAnalysis.DEFAULT);
  }

  /** Notes a column that holds these values unchanged, and so is matched as they all are. */
  void passOn(List<Expression> values, Variable column) {
    TextAnalysis first = analysisOf(values.getFirst());
    if (values.stream().allMatch(value -> analysisOf(value).equals(first))) {
      analyses.put(column, first);
    }
  }

  /** The outputs of the scans so far that are declared NOT NULL. */
  Set<Variable> notNullColumns() {
    return notNullColumns;
  }

  /** The session's. */
  Namespace namespace() {
    return new Namespace(session.catalog(), session.database());
  }

  ViewBinder views() {
    return views;
  }

  static List<String> qualifier(TableName name) {
    return List.of(name.catalog(), name.database(), name.table());
  }

  /** A time is a wall clock in the session's zone. Digits, quoted or not, are a snapshot's id. */
  private TableVersion version(Placeholder.AsOf asOf) {
    String text = asOf.value().text();
    if (!asOf.time()) {
      return new TableVersion(
          text.matches("-?[0-9]+") ? TableVersion.Kind.SNAPSHOT : TableVersion.Kind.REFERENCE,
          text);
    }
    DataType instant = DataType.timestamptz(DataType.MAX_DATETIME_PRECISION).inZone(session.zone());
    long micros = ValueParser.parse(text, instant).asLong();
    return new TableVersion(
        TableVersion.Kind.TIME, Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString());
  }
}
