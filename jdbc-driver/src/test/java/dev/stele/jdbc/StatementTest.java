package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatementTest extends DatabaseTest {
  private static final String ENDLESS = "SELECT a.n + b.n + c.n + d.n FROM t a, t b, t c, t d";
  private static final String SLOW = ENDLESS + " WHERE (a.n * b.n + c.n * d.n) % 1000003 = -1";

  @Test
  void connectsByUrl() throws SQLException {
    try (Connection other =
        DriverManager.getConnection(SERVER.jdbcUrl() + "/scratch?user=root&password=")) {
      assertThat(other.getSchema()).isEqualTo("scratch");
      assertThat(other.getMetaData().getURL()).doesNotContain("password");
      assertThat(other.isValid(30)).isTrue();
    }
    assertFails("28000", () -> DriverManager.getConnection(SERVER.jdbcUrl(), "root", "x"));
    assertFails("3D000", () -> DriverManager.getConnection(SERVER.jdbcUrl() + "/no`such"));
    assertFails("22023", () -> DriverManager.getConnection(SERVER.jdbcUrl() + "?ssl=true"));
  }

  @Test
  void givesRowsOrACount() throws SQLException {
    assertThat(statement.execute("CREATE TABLE t (n INT)")).isFalse();
    assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (2)")).isEqualTo(2);
    assertThat(statement.execute("SELECT n FROM t ORDER BY n")).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    ResultSet rows = statement.getResultSet();
    assertThat(rows.isBeforeFirst()).isTrue();
    assertFails("24000", () -> rows.getInt(1));
    assertThat(rows.next() && rows.isFirst() && !rows.isLast()).isTrue();
    assertThat(rows.next() && rows.isLast()).isTrue();
    assertThat(rows.getInt("N")).isEqualTo(2);
    assertFails("07009", () -> rows.getInt(2));
    assertThat(List.of(rows.next(), rows.next())).containsOnly(false);
    assertThat(rows.isAfterLast()).isTrue();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(rows.isClosed()).isTrue();
    assertFails("42000", () -> statement.executeUpdate("SELECT 1"));
  }

  @Test
  void errorsAndWarningsHaveStates() throws SQLException {
    assertThat((Throwable) assertFails("42601", () -> statement.execute("SELECT FROM")))
        .isInstanceOf(SQLSyntaxErrorException.class);
    assertFails("42S02", () -> statement.execute("SELECT * FROM missing"));
    statement.execute("CREATE TABLE t (n INT) PROPERTIES ('in_memory' = 'false')");
    assertThat(statement.getWarnings().getMessage()).contains("in_memory");
    statement.execute("SELECT 1");
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  @Test
  void aPreparedBatchIsOneLoad() throws SQLException {
    statement.execute("CREATE TABLE t (n TINYINT, s STRING)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    for (int n : new int[] {1, 2, 300}) {
      insert.setInt(1, n);
      insert.setString(2, "x");
      insert.addBatch();
    }
    assertThat((Throwable) assertFails("22003", insert::executeBatch))
        .isInstanceOf(BatchUpdateException.class)
        .hasMessageContaining("300");
    assertThat(lines("SELECT count(*) FROM t")).containsExactly("0");

    insert.setInt(1, 1);
    insert.addBatch();
    insert.setString(1, "2");
    insert.setString(2, "'), (3, '");
    insert.addBatch();
    assertThat(insert.executeBatch()).containsExactly(1, 1);
    assertThat(lines("SELECT * FROM t ORDER BY n")).containsExactly("1|x", "2|'), (3, '");
  }

  @Test
  void aPlainBatchStopsAtItsFirstFailure() throws SQLException {
    statement.addBatch("CREATE TABLE t (n INT)");
    statement.addBatch("INSERT INTO t VALUES (1), (2)");
    statement.addBatch("INSERT INTO missing VALUES (3)");
    statement.addBatch("INSERT INTO t VALUES (4)");
    var failure = (BatchUpdateException) assertFails("42S02", statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(0, 2);
    assertThat(lines("SELECT sum(n) FROM t")).containsExactly("3");
  }

  @Test
  void everyParameterNeedsAValue() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT ? + ?");
    query.setInt(2, 1);
    assertFails("07001", query::executeQuery);
    query.setInt(1, 1);
    assertThat(lines(query.executeQuery())).containsExactly("2");
    query.setInt(3, 1);
    assertThatThrownBy(query::executeQuery).isInstanceOf(SQLException.class);
    query.clearParameters();
    assertThatThrownBy(query::executeQuery).isInstanceOf(SQLException.class);
  }

  @Test
  void manyResultsAreOpenAtOnce() throws SQLException {
    createNumbers();
    List<ResultSet> results = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      results.add(connection.createStatement().executeQuery("SELECT a.n * b.n FROM t a, t b"));
    }
    long sum = 0;
    for (int row = 0; row < 1_000_000; row++) {
      for (ResultSet rows : results) {
        sum += rows.next() ? rows.getLong(1) : -1;
      }
    }
    assertThat(sum).isEqualTo(6 * 499_500L * 499_500);
    assertThat(results.get(0).next()).isFalse();
  }

  @Test
  void maxRowsEndsAnEndlessResult() throws SQLException {
    createNumbers();
    statement.setMaxRows(3);
    assertThat(lines(ENDLESS)).hasSize(3);
  }

  @Test
  void aTimeoutStopsAQuery() throws SQLException {
    createNumbers();
    statement.setQueryTimeout(1);
    assertThat((Throwable) assertFails("57014", () -> lines(SLOW)))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);
    assertThat(lines("SELECT count(*) FROM t")).containsExactly("1000");
  }

  @Test
  void cancelStopsAQueryThatRunsOrIsBeingRead() throws SQLException {
    createNumbers();
    CompletableFuture<?> query =
        CompletableFuture.runAsync(() -> assertFails("57014", () -> lines(SLOW)));
    while (!query.isDone()) {
      statement.cancel();
      Thread.onSpinWait();
    }
    query.join();

    ResultSet rows = firstRow(ENDLESS);
    statement.cancel();
    assertFails("57014", () -> lines(rows));
  }

  @Test
  void closingClosesWhatIsBeneath() throws SQLException {
    Statement once = connection.createStatement();
    once.closeOnCompletion();
    assertThat(once.execute("SELECT 1")).isTrue();
    assertThat(lines(once.executeQuery("SELECT 2"))).containsExactly("2");
    assertThat(once.isClosed()).isTrue();

    ResultSet rows = firstRow("SELECT 1");
    connection.close();
    assertThat(rows.isClosed() && statement.isClosed()).isTrue();
    assertThat(connection.isValid(30)).isFalse();
    assertFails("08003", () -> statement.execute("SELECT 1"));
  }

  @Test
  void whatIsUnsupportedSaysSo() throws SQLException {
    assertThat((Throwable) assertFails("0A000", () -> connection.prepareCall("CALL p()")))
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    assertFails(
        "0A000",
        () ->
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY));
    ResultSet rows = firstRow("SELECT 1");
    assertFails("0A000", rows::previous);
    assertFails("0A000", () -> rows.updateInt(1, 2));
  }

  private void createNumbers() throws SQLException {
    statement.execute("CREATE TABLE t (n INT)");
    statement.execute(
        IntStream.range(0, 1000)
            .mapToObj(n -> "(" + n + ")")
            .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
  }
}
