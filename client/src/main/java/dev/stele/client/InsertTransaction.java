package dev.stele.client;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Statements among which the INSERTs, all into one table, wait for {@link #commit}. Whatever else
 * could not be rolled back, or would not see the waiting rows, is refused. No one server holds it,
 * so it outlives a failover. After a commit or a rollback it begins anew. Thread-safe.
 */
public final class InsertTransaction implements StatementSender {
  private final SteleClient client;
  private final Servers servers;
  private final List<AttemptToken> attempts = new ArrayList<>();
  private volatile @Nullable JobTransaction open;

  InsertTransaction(SteleClient client, Servers servers) {
    this.client = client;
    this.servers = servers;
  }

  @Override
  public StatementResult execute(String sql, List<Literal> parameters, Cancellation cancellation) {
    StatementKind kind = StatementKind.of(sql);
    JobTransaction waiting = open;
    if (kind == StatementKind.INSERT || kind == StatementKind.EDIT) {
      return stage(sql, List.of(parameters), cancellation).get(0);
    }
    if (waiting == null || kind == StatementKind.SESSION) {
      return client.execute(sql, parameters, cancellation);
    }
    if (kind != StatementKind.READ) {
      throw SteleException.notInTransaction("anything but queries and INSERTs after an INSERT");
    }
    Request request = new Request.ExecuteBeside(waiting.handle(), sql, parameters);
    return SteleClient.result(servers.ask(request, cancellation), cancellation);
  }

  @Override
  public List<UpdateCount> executeBatch(ParameterBatch batch, Cancellation cancellation) {
    ColumnarRows rows = batch.columnar();
    if (rows == null) {
      return stage(batch.sql(), batch.rows(), cancellation);
    }
    return into(
        rows.table(),
        handle -> {
          attempts.add(
              servers.retryPolicy(cancellation).repeat(() -> send(rows, handle, cancellation)));
          return rows.counts(handle.label());
        });
  }

  /** After a failure other than OUTCOME_UNKNOWN it has been rolled back. */
  public synchronized void commit() {
    try {
      JobTransaction waiting = open;
      if (waiting != null) {
        waiting.commit(attempts);
      }
    } finally {
      rollBack();
    }
  }

  /** Never fails: rows that no server could be told to drop are dropped at a timeout. */
  public synchronized void rollBack() {
    JobTransaction waiting = open;
    open = null;
    attempts.clear();
    if (waiting != null) {
      waiting.close();
    }
  }

  /** Rolls back for good, without waiting for an INSERT that another thread is running. */
  public void abandon() {
    JobTransaction waiting = open;
    if (waiting != null) {
      waiting.close();
    }
  }

  private List<UpdateCount> stage(
      String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
    if (StatementKind.of(sql) == StatementKind.EDIT) {
      throw SteleException.notInTransaction("UPDATE or DELETE");
    }
    String database = servers.database();
    Reply.Target target = (Reply.Target) servers.ask(new Request.GetTarget(sql, database, ""));
    return into(
        target.table(),
        handle -> {
          Request request = new Request.Stage(handle, sql, parameterRows, database);
          Reply.Staged staged = (Reply.Staged) servers.ask(request, cancellation).finish();
          attempts.add(staged.attempt());
          return staged.counts().stream().map(UpdateCount::of).toList();
        });
  }

  private AttemptToken send(
      ColumnarRows rows, TransactionHandle handle, Cancellation cancellation) {
    try (AttemptStream attempt = client.transactions().openAttempt(handle, rows.columns())) {
      rows.sendTo(attempt, cancellation);
      return attempt.finish();
    }
  }

  /** A first INSERT that fails leaves the transaction free to take another table. */
  private synchronized List<UpdateCount> into(
      TableName table, Function<TransactionHandle, List<UpdateCount>> insert) {
    if (!table.isInternal()) {
      throw SteleException.notInTransaction("an INSERT into a table outside Stele");
    }
    JobTransaction waiting = open;
    if (waiting == null) {
      long seconds = JobTransaction.TIMEOUT_SECONDS;
      Transactions transactions = client.transactions();
      TransactionOptions options = TransactionOptions.DEFAULT.withTimeoutSeconds(seconds);
      waiting = new JobTransaction(transactions, transactions.begin(table, options), seconds);
      open = waiting;
    } else if (!waiting.handle().tableName().equals(table)) {
      throw SteleException.notInTransaction("an INSERT into a second table");
    }
    try {
      return insert.apply(waiting.handle());
    } finally {
      if (attempts.isEmpty()) {
        rollBack();
      }
    }
  }
}
