package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Literal;
import dev.stele.client.Rows;
import dev.stele.client.StatementResult;
import dev.stele.client.StatementSender;
import dev.stele.client.SteleClient;
import dev.stele.client.UpdateCount;
import dev.stele.jdbc.defaults.SelfWrapper;
import dev.stele.jdbc.defaults.StatementDefaults;
import dev.stele.jdbc.defaults.Unsupported;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs SQL, for one thread at a time; any thread may cancel it. */
public sealed class SteleStatement implements StatementDefaults, SelfWrapper
    permits StelePreparedStatement {
  private static final long NO_COUNT = -1;

  private final SteleConnection connection;
  private final List<String> batch = new ArrayList<>();
  private volatile @Nullable Execution execution;
  private volatile boolean closed;
  private @Nullable SteleResultSet resultSet;
  private long updateCount = NO_COUNT;
  private @Nullable SQLWarning warnings;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean poolable;
  private boolean closeOnCompletion;

  SteleStatement(SteleConnection connection) {
    this.connection = connection;
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, List.of());
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    execute(sql);
    return requireRows();
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    execute(sql);
    return requireCount();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  /** The first statement to fail stops the rest. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    Execution run = begin();
    List<String> statements = List.copyOf(batch);
    batch.clear();
    return runEach(run, statements.size(), statements::get, i -> List.of());
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return resultSet;
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  /** A statement has one result. */
  @Override
  public boolean getMoreResults(int current) throws SQLException {
    checkOpen();
    Unsupported.unless(current != KEEP_CURRENT_RESULT, "KEEP_CURRENT_RESULT");
    discardResult();
    return false;
  }

  @Override
  public void cancel() throws SQLException {
    checkOpen();
    stop();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings = null;
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return maxRows;
  }

  @Override
  public void setLargeMaxRows(long max) throws SQLException {
    checkOpen();
    SqlErrors.requireNotNegative(max, "limit on rows");
    maxRows = max;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    SqlErrors.requireNotNegative(seconds, "timeout");
    timeoutSeconds = seconds;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  /** A hint, as JDBC defines it: results always stream, in batches that are sized by bytes. */
  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    SqlErrors.requireNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
    this.poolable = poolable;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public Connection getConnection() throws SQLException {
    checkOpen();
    return connection;
  }

  @Override
  public void close() {
    closed = true;
    stop();
    discardResult();
  }

  @Override
  public boolean isClosed() {
    return closed || connection.isClosed();
  }

  /** Runs a statement, and returns whether it gave rows. */
  final boolean run(String sql, List<Literal> parameters) throws SQLException {
    send(begin(), sql, parameters);
    return resultSet != null;
  }

  /** Runs statements one by one, up to the first that fails. */
  final long[] runEach(
      Execution run, int count, IntFunction<String> sql, IntFunction<List<Literal>> parameters)
      throws SQLException {
    long[] counts = new long[count];
    for (int i = 0; i < count; i++) {
      try {
        send(run, sql.apply(i), parameters.apply(i));
        counts[i] = requireCount();
      } catch (SQLException e) {
        throw batchFailure(e, Arrays.copyOf(counts, i));
      } finally {
        updateCount = NO_COUNT;
      }
    }
    return counts;
  }

  /** Drops what the last run left, and starts another. */
  final Execution begin() throws SQLException {
    checkOpen();
    discardResult();
    warnings = null;
    Execution run = new Execution(timeoutSeconds);
    execution = run;
    return run;
  }

  final ResultSet requireRows() throws SQLException {
    if (resultSet == null) {
      throw SqlErrors.of(
          ErrorCode.INVALID_STATEMENT,
          "The statement ran, but it gives no rows. Use execute or executeUpdate for it.");
    }
    return resultSet;
  }

  final long requireCount() throws SQLException {
    if (resultSet != null) {
      discardResult();
      throw SqlErrors.of(
          ErrorCode.INVALID_STATEMENT, "The statement gives rows. Use executeQuery for it.");
    }
    return updateCount;
  }

  /** Notes a count's warnings, and returns its rows. */
  final long accept(UpdateCount count) {
    for (String message : count.warnings()) {
      SQLWarning warning = new SQLWarning(message, "01000");
      if (warnings == null) {
        warnings = warning;
      } else {
        warnings.setNextWarning(warning);
      }
    }
    return count.rows();
  }

  final void resultClosed(SteleResultSet closedResult) {
    if (closeOnCompletion && closedResult.equals(resultSet)) {
      close();
    }
  }

  final SteleClient client() throws SQLException {
    checkOpen();
    return connection.client();
  }

  final StatementSender sender() throws SQLException {
    checkOpen();
    return connection.sender();
  }

  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw SqlErrors.wrongState("The statement is closed");
    }
  }

  static BatchUpdateException batchFailure(SQLException cause, long[] counts) {
    return new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
  }

  private void send(Execution run, String sql, List<Literal> parameters) throws SQLException {
    StatementSender sender = sender();
    StatementResult result = run.await(() -> sender.execute(sql, parameters, run.cancellation()));
    if (result instanceof Rows rows) {
      Cursor cursor = new Cursor(() -> run.await(rows::next), rows::close, maxRows);
      resultSet = new SteleResultSet(this, rows.columns(), cursor, fetchSize);
    } else {
      updateCount = accept((UpdateCount) result);
    }
  }

  private void stop() {
    Execution running = execution;
    if (running != null) {
      running.cancellation().cancel();
    }
  }

  private void discardResult() {
    SteleResultSet last = resultSet;
    resultSet = null;
    updateCount = NO_COUNT;
    if (last != null) {
      last.close();
    }
  }
}
