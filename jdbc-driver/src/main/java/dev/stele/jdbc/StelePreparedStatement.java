package dev.stele.jdbc;

import dev.stele.api.error.SteleException;
import dev.stele.client.Description;
import dev.stele.client.ParameterBatch;
import dev.stele.client.ParameterRow;
import dev.stele.client.StatementSender;
import dev.stele.client.SteleClient;
import dev.stele.client.UpdateCount;
import dev.stele.jdbc.defaults.ParameterSetters;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose parameters travel beside it as typed values. Preparing it costs no round trip,
 * so a mistake in it shows when it is first run or described.
 */
public final class StelePreparedStatement extends SteleStatement implements ParameterSetters {
  private static final int MAX_PARAMETERS = 1_000_000;

  private final String sql;
  private final ParameterRow parameters = new ParameterRow();
  private ParameterBatch batch;

  StelePreparedStatement(SteleConnection connection, String sql) {
    super(connection);
    this.sql = sql;
    batch = connection.client().newBatch(sql);
  }

  @Override
  public boolean execute() throws SQLException {
    return run(sql, boundParameters().literals());
  }

  @Override
  public boolean execute(String otherSql) throws SQLException {
    throw takesNoSql();
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    execute();
    return requireRows();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    execute();
    return requireCount();
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(boundParameters());
  }

  @Override
  public void addBatch(String otherSql) throws SQLException {
    throw takesNoSql();
  }

  @Override
  public void clearBatch() throws SQLException {
    batch = client().newBatch(sql);
  }

  /** An INSERT's batch is one load. Each run of an UPDATE or a DELETE commits by itself. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    Execution run = begin();
    StatementSender sender = sender();
    ParameterBatch taken = batch;
    clearBatch();
    if (taken.size() == 0 || SteleClient.commitsEachRun(sql)) {
      return runEach(run, taken.size(), i -> sql, taken.rows()::get);
    }
    try {
      List<UpdateCount> counts = run.await(() -> sender.executeBatch(taken, run.cancellation()));
      long[] rows = new long[counts.size()];
      Arrays.setAll(rows, i -> accept(counts.get(i)));
      return rows;
    } catch (SQLException e) {
      throw batchFailure(e, new long[0]);
    }
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    parameters.setInt(place(index), value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    parameters.setLong(place(index), value);
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    if (value == null) {
      setObject(index, null);
      return;
    }
    try {
      parameters.setText(place(index), value);
    } catch (SteleException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    parameters.set(place(index), Parameters.literal(value));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
    parameters.set(place(index), Parameters.literal(value, sqlType));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int sqlType, int scale)
      throws SQLException {
    setObject(index, Parameters.withScale(value, sqlType, scale), sqlType);
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, type.getVendorTypeNumber());
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, value == null ? null : WallClock.read(value, calendar).toLocalDate());
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, value == null ? null : WallClock.read(value, calendar));
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    parameters.clear();
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    Description description = describe();
    return description.columns().isEmpty()
        ? null
        : new SteleResultSetMetaData(description.columns());
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return new SteleParameterMetaData(describe().parameters());
  }

  private Description describe() throws SQLException {
    SteleClient client = client();
    return SqlErrors.translate(() -> client.describe(sql));
  }

  private int place(int position) throws SQLException {
    checkOpen();
    return SqlErrors.index(position, MAX_PARAMETERS, "parameter");
  }

  private ParameterRow boundParameters() throws SQLException {
    checkOpen();
    int missing = parameters.firstGap();
    if (missing >= 0) {
      throw new SQLException("Parameter " + (missing + 1) + " has no value", "07001");
    }
    return parameters;
  }

  private static SQLException takesNoSql() {
    return SqlErrors.wrongState("A prepared statement runs only the SQL it was prepared with");
  }
}
