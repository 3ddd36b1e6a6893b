package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.InsertTransaction;
import dev.stele.client.StatementSender;
import dev.stele.client.SteleClient;
import dev.stele.jdbc.defaults.ConnectionDefaults;
import dev.stele.jdbc.defaults.SelfWrapper;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session, in which a JDBC schema is a Stele database. Its statements may run at once. */
public final class SteleConnection implements ConnectionDefaults, SelfWrapper {
  private final SteleClient client;
  private final String url;
  private final String user;
  private volatile boolean closed;
  private volatile boolean readOnly;

  /** Null in auto-commit mode. */
  private volatile @Nullable InsertTransaction transaction;

  SteleConnection(SteleClient client, String url, String user) {
    this.client = client;
    this.url = url;
    this.user = user;
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new SteleStatement(this);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    checkOpen();
    return new StelePreparedStatement(this, sql);
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new SteleDatabaseMetaData(this, url, user);
  }

  @Override
  public String getCatalog() throws SQLException {
    return ask(SteleClient::currentCatalog);
  }

  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    if (catalog == null) {
      throw SqlErrors.invalidArgument("Expected the name of a catalog, but found null");
    }
    ask(
        session -> {
          session.switchTo(catalog);
          return catalog;
        });
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    return ask(SteleClient::database).orElse(null);
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    if (schema == null) {
      throw SqlErrors.invalidArgument("Expected the name of a database, but found null");
    }
    ask(
        session -> {
          session.use(schema);
          return schema;
        });
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return transaction == null;
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    if (autoCommit == getAutoCommit()) {
      return;
    }
    if (autoCommit) {
      commit();
    }
    transaction = autoCommit ? null : client.newTransaction();
  }

  @Override
  public void commit() throws SQLException {
    try {
      requireTransaction().commit();
    } catch (SteleException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public void rollback() throws SQLException {
    requireTransaction().rollBack();
  }

  /** A hint, as JDBC defines it: it forbids nothing. */
  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    this.readOnly = readOnly;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return readOnly;
  }

  /** Warnings belong to statements, so a connection has none. */
  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    SqlErrors.requireNotNegative(seconds, "timeout");
    try {
      CompletableFuture.runAsync(client::database, task -> Timeouts.daemon(task).start())
          .get(seconds == 0 ? Long.MAX_VALUE : seconds, TimeUnit.SECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  @Override
  public void abort(@Nullable Executor executor) throws SQLException {
    if (executor == null) {
      throw SqlErrors.invalidArgument("Expected an executor, but found null");
    }
    closed = true;
    executor.execute(client::close);
  }

  @Override
  public void close() {
    closed = true;
    InsertTransaction open = transaction;
    if (open != null) {
      open.abandon();
    }
    client.close();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  <T> T ask(Function<SteleClient, T> question) throws SQLException {
    checkOpen();
    return SqlErrors.translate(() -> question.apply(client));
  }

  SteleClient client() {
    return client;
  }

  StatementSender sender() {
    InsertTransaction open = transaction;
    return open == null ? client : open;
  }

  private InsertTransaction requireTransaction() throws SQLException {
    checkOpen();
    InsertTransaction open = transaction;
    if (open == null) {
      throw SqlErrors.of(
          ErrorCode.INVALID_TRANSACTION_STATE,
          "Auto-commit is on, so there is no transaction to end");
    }
    return open;
  }

  void checkOpen() throws SQLException {
    if (closed) {
      throw new SQLNonTransientConnectionException("The connection is closed", "08003");
    }
  }

  /** The elements' classes decide their type, and the server converts them to what it needs. */
  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    return new SteleArray(Parameters.literal(elements));
  }
}
