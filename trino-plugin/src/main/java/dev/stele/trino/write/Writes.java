package dev.stele.trino.write;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.client.Renewal;
import dev.stele.client.SteleClient;
import dev.stele.client.Transactions;
import dev.stele.client.arrow.Column;
import dev.stele.trino.define.SteleTypes;
import dev.stele.trino.settings.WriteSettings;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleConnection;
import dev.stele.trino.table.SteleErrors;
import io.airlift.slice.Slice;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.type.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The Stele transactions of one Trino transaction, on the coordinator. Each is renewed until it
 * commits, and aborted if its query ends first. Thread-safe.
 */
final class Writes {
  /** Also how long a coordinator that dies keeps its labels. */
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private static final Duration RENEWAL_INTERVAL = Duration.ofMinutes(1);
  private static final System.Logger LOG = System.getLogger(Writes.class.getName());

  private final SteleConnection connection;
  private final Map<TransactionHandle, Renewal> open = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Writes(SteleConnection connection) {
    this.connection = connection;
  }

  WriteHandle beginCreate(
      ConnectorSession session, ConnectorTableMetadata table, String sql, boolean replace) {
    List<Column> columns =
        table.getColumns().stream().map(each -> column(each.getName(), each.getType())).toList();
    TransactionHandle handle =
        begin(transactions -> transactions.beginCreation(sql, replace, options(session)));
    return new WriteHandle(handle, table.getTable().getTableName(), columns);
  }

  WriteHandle beginInsert(
      ConnectorSession session, TableDescriptor table, List<ColumnHandle> columns) {
    return begin(table, columns.stream().map(SteleColumnHandle.class::cast), options(session));
  }

  /** Begins a change to rows of the snapshot with this sequence. */
  WriteHandle beginMerge(
      ConnectorSession session,
      TableDescriptor table,
      long snapshot,
      Collection<ColumnHandle> updated) {
    if (table.keyModel() != KeyModel.DUPLICATE) {
      for (ColumnDescriptor key : table.keyColumns()) {
        if (updated.contains(SteleColumnHandle.of(key))) {
          throw new TrinoException(
              StandardErrorCode.NOT_SUPPORTED,
              "The key column '%s' cannot be updated, since the row could replace another. Insert the new row and delete the old one"
                  .formatted(key.name()));
        }
      }
    }
    return begin(
        table,
        table.visibleColumns().stream().map(SteleColumnHandle::of),
        options(session).editing(snapshot));
  }

  /** Commits the attempts that Trino has kept, and so drops those of tasks that it gave up. */
  void commit(WriteHandle write, Collection<Slice> fragments) {
    List<AttemptToken> attempts =
        fragments.stream().map(each -> Json.read(each.getBytes(), AttemptToken.class)).toList();
    Transactions transactions = connection.call(SteleClient::transactions);
    write.call(
        () -> {
          try {
            transactions.commit(write.transaction(), attempts);
          } catch (SteleException e) {
            String advice = " The label '" + write.transaction().label() + "' tells the outcome.";
            throw e.code() == ErrorCode.OUTCOME_UNKNOWN
                ? new SteleException(e.code(), e.getMessage() + advice, e)
                : e;
          }
          return forget(write.transaction());
        });
  }

  /** Aborts what has not committed. Stele decides if a commit is still on its way. */
  void abortAll() {
    for (TransactionHandle handle : open.keySet()) {
      try {
        if (forget(handle)) {
          connection.run(client -> client.transactions().abort(handle));
        }
      } catch (TrinoException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "The write labelled "
                + handle.label()
                + " was not aborted. If it is open, it will time out",
            e);
      }
    }
  }

  void close() {
    closed = true;
    abortAll();
  }

  private WriteHandle begin(
      TableDescriptor table, Stream<SteleColumnHandle> columns, TransactionOptions options) {
    List<Column> sent = columns.map(each -> column(each.variable().name(), each.type())).toList();
    return new WriteHandle(
        begin(transactions -> transactions.begin(table.name(), options)),
        table.name().table(),
        sent);
  }

  private TransactionHandle begin(Function<Transactions, TransactionHandle> beginning) {
    Transactions transactions = connection.call(SteleClient::transactions);
    TransactionHandle handle = SteleErrors.call(() -> beginning.apply(transactions));
    open.put(handle, transactions.keepOpen(handle, RENEWAL_INTERVAL));
    if (closed) {
      // A rollback may overtake the planning of the query that it cancels.
      abortAll();
    }
    return handle;
  }

  /** Whether it was still open. */
  private boolean forget(TransactionHandle handle) {
    Renewal renewal = open.remove(handle);
    if (renewal != null) {
      renewal.close();
    }
    return renewal != null;
  }

  private static TransactionOptions options(ConnectorSession session) {
    return TransactionOptions.DEFAULT
        .withLabel(WriteSettings.label(session))
        .withTimeoutSeconds(TIMEOUT.toSeconds());
  }

  /** Values travel in a type that holds them all, so that Stele refuses those that do not fit. */
  private static Column column(String name, Type type) {
    return new Column(name, SteleTypes.holding(name, type), true);
  }
}
