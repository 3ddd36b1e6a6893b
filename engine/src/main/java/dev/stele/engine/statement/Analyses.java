package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.access.Principal;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.ColumnAnalysis;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TableStatistics;
import dev.stele.engine.sql.parse.ddl.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs ANALYZE and DROP STATS, and repeats the analyses that have aged. Thread-safe. */
public final class Analyses implements AutoCloseable {
  /** The {@link TableStatistics#drift} at which an analysis is repeated. */
  private static final double DUE_DRIFT = 0.2;

  private static final Logger LOG = LoggerFactory.getLogger(Analyses.class);

  private final Metadata metadata;
  private final Peers peers;
  private final StatementScopes scopes;
  private final Cancellation closing = new Cancellation();

  Analyses(Metadata metadata, Peers peers, StatementScopes scopes) {
    this.metadata = metadata;
    this.peers = peers;
    this.scopes = scopes;
  }

  /** On the leader, analyzes again the columns whose rows or types have changed enough. */
  public void refresh() {
    if (!peers.isLeader()) {
      return;
    }
    for (TableState table : metadata.snapshot().tables().toList()) {
      TableName name = table.descriptor().name();
      try {
        if (!due(table).isEmpty()) {
          analyze(name, Analyses::due, new SessionState(Principal.SERVER), closing);
        }
      } catch (SteleException e) {
        LOG.warn("The statistics of {} could not be brought up to date: {}", name, e.getMessage());
      }
    }
  }

  /** Stops a refresh. */
  @Override
  public void close() {
    closing.cancel();
  }

  void run(Statement.StatisticsChange change, SessionState session, Cancellation cancellation) {
    switch (change) {
      case Statement.AnalyzeTable(Statement.Name table, List<String> columns) ->
          analyze(session.resolve(table), state -> chosen(state, columns), session, cancellation);
      case Statement.AnalyzeDatabase(String database) -> {
        for (TableState table : metadata.snapshot().database(database).tables().values()) {
          TableDescriptor listed = table.descriptor();
          try {
            analyze(listed.name(), state -> chosen(state, List.of()), session, cancellation);
          } catch (SteleException e) {
            // A table that was dropped in the meantime is no reason to leave out the others.
            if (metadata.snapshot().findTable(listed.id()).isPresent()) {
              throw e;
            }
          }
        }
      }
      case Statement.DropStatistics(Statement.Name table) -> {
        TableDescriptor found = metadata.snapshot().table(session.resolve(table)).descriptor();
        metadata.submit(new CatalogCommand.SetAnalyses(found.name(), found.id(), Map.of()));
      }
    }
  }

  /** The named columns, or with no names all the visible ones. */
  static List<ColumnDescriptor> named(TableDescriptor table, List<String> names) {
    return names.isEmpty()
        ? table.visibleColumns()
        : names.stream()
            .map(
                name ->
                    table
                        .findColumn(name)
                        .orElseThrow(
                            () ->
                                new SteleException(
                                    ErrorCode.COLUMN_NOT_FOUND,
                                    "Table " + table.name() + " has no column '" + name + "'")))
            .toList();
  }

  private void analyze(
      TableName name,
      Function<TableState, List<ColumnDescriptor>> columns,
      SessionState session,
      Cancellation cancellation) {
    try (SnapshotLease lease = metadata.lease()) {
      TableState table = lease.snapshot().table(name);
      ColumnAnalyzer analyzer =
          new ColumnAnalyzer(name, scopes.open(session, lease.snapshot()), cancellation);
      Map<Integer, ColumnAnalysis> found = new HashMap<>();
      columns.apply(table).forEach(column -> found.put(column.id(), analyzer.analyze(column)));
      if (!found.isEmpty()) {
        metadata.submit(new CatalogCommand.SetAnalyses(name, table.descriptor().id(), found));
      }
    }
  }

  private static List<ColumnDescriptor> chosen(TableState table, List<String> names) {
    return named(table.descriptor(), names).stream()
        .filter(column -> ColumnAnalyzer.accepts(column.type()))
        .toList();
  }

  private static List<ColumnDescriptor> due(TableState table) {
    TableStatistics statistics = table.statistics();
    return table.descriptor().columns().stream()
        .filter(column -> statistics.analyses().containsKey(column.id()))
        .filter(column -> ColumnAnalyzer.accepts(column.type()))
        .filter(column -> statistics.of(column).map(statistics::drift).orElse(1.0) >= DUE_DRIFT)
        .toList();
  }
}
