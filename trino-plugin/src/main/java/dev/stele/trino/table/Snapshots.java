package dev.stele.trino.table;

import dev.stele.api.table.TableDescriptor;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The snapshot of each query in a Trino transaction, pinned when it first names a table. */
public final class Snapshots {
  private final SteleConnection connection;
  private final Map<String, Map<SchemaTableName, Optional<TableDescriptor>>> queries =
      new ConcurrentHashMap<>();

  public Snapshots(SteleConnection connection) {
    this.connection = connection;
  }

  /** Names the query's snapshot to Stele. */
  public String token(ConnectorSession session) {
    return session.getQueryId();
  }

  /** A table as the query's snapshot has it. Fails if the name is ambiguous. */
  public Optional<TableDescriptor> find(ConnectorSession session, SchemaTableName name) {
    return queries
        .computeIfAbsent(session.getQueryId(), _ -> new ConcurrentHashMap<>())
        .computeIfAbsent(
            name,
            _ ->
                Names.database(connection, name.getSchemaName())
                    .flatMap(
                        database ->
                            connection.call(client -> client.tables(database)).stream()
                                .filter(table -> Names.of(table.name()).equals(name))
                                .findFirst()));
  }

  /** The table of a handle's first scan. */
  public TableDescriptor descriptor(ConnectorSession session, SteleTableHandle handle) {
    return find(session, handle.name()).orElseThrow(() -> new TableNotFoundException(handle.name()));
  }

  /** Lets go of the query's snapshot. If the query names a table again, it gets a newer one. */
  public void release(ConnectorSession session) {
    queries.remove(session.getQueryId());
  }

  public void close() {
    queries.clear();
  }
}
