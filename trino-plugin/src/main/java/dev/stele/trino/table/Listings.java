package dev.stele.trino.table;

import dev.stele.api.table.TableDescriptor;
import dev.stele.client.SteleClient;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists schemas and tables as they are now, and finds a table in a query's snapshot. */
public final class Listings {
  private final SteleConnection connection;
  private final Snapshots snapshots;

  public Listings(SteleConnection connection, Snapshots snapshots) {
    this.connection = connection;
    this.snapshots = snapshots;
  }

  public List<String> schemas() {
    return connection.call(SteleClient::databases).stream().map(Names::lower).distinct().toList();
  }

  public List<SchemaTableName> tables(Optional<String> schema) {
    return List.copyOf(byName(schema).keySet());
  }

  public List<RelationColumnsMetadata> columns(
      Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
    return described(schema, filter)
        .map(
            table ->
                RelationColumnsMetadata.forTable(Names.of(table.name()), Columns.metadata(table)))
        .toList();
  }

  public List<RelationCommentMetadata> comments(
      Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
    return described(schema, filter)
        .map(
            table ->
                RelationCommentMetadata.forRelation(
                    Names.of(table.name()), Columns.comment(table.comment())))
        .toList();
  }

  public Optional<SteleTableHandle> handle(ConnectorSession session, SchemaTableName name) {
    return snapshots
        .find(session, name)
        .map(table -> SteleTableHandle.of(table, snapshots.token(session)));
  }

  /** Leaves out the tables whose name is ambiguous, so that they do not fail the whole listing. */
  private Stream<TableDescriptor> described(
      Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
    Map<SchemaTableName, List<TableDescriptor>> tables = byName(schema);
    Set<SchemaTableName> allowed = filter.apply(tables.keySet());
    return tables.entrySet().stream()
        .filter(entry -> allowed.contains(entry.getKey()) && entry.getValue().size() == 1)
        .map(entry -> entry.getValue().getFirst());
  }

  private Map<SchemaTableName, List<TableDescriptor>> byName(Optional<String> schema) {
    return connection.call(
        client ->
            client.databases().stream()
                .filter(database -> schema.map(Names.lower(database)::equals).orElse(true))
                .flatMap(database -> client.tables(database).stream())
                .collect(
                    Collectors.groupingBy(
                        table -> Names.of(table.name()), LinkedHashMap::new, Collectors.toList())));
  }
}
