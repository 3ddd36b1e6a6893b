package dev.stele.server.mysql;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.stele.client.SteleClient;
import dev.stele.testing.ServerProcess;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** MySQL's and MariaDB's own JDBC drivers, with statements as text and prepared on the server. */
@ParameterizedClass
@CsvSource({"mysql, false", "mysql, true", "mariadb, false", "mariadb, true"})
@Timeout(120)
class DriversTest {
  private final String url;
  private Connection connection;
  private Statement statement;

  DriversTest(String driver, boolean binary) {
    url =
        "jdbc:%s://%s:%d/wire?user=root&allowMultiQueries=true&useServerPrepStmts=%s"
            .formatted(driver, ServerProcess.HOST, SERVER.mySqlPort(), binary);
  }

  @BeforeEach
  void connect() throws SQLException {
    try (SteleClient client = SteleClient.connect(SERVER.address(), "root", "")) {
      client.execute("DROP DATABASE IF EXISTS wire FORCE");
      client.execute("CREATE DATABASE wire");
      client.execute("CREATE TABLE wire.t (k INT NOT NULL, v STRING) UNIQUE KEY(k)");
    }
    connection = DriverManager.getConnection(url);
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void everyTypeGoesInAndComesOut() throws SQLException {
    statement.execute(
        "CREATE TABLE typed (a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f LARGEINT, g FLOAT,"
            + " h DOUBLE, i DECIMAL(20,4), j DATE, k DATETIME(6), l VARCHAR(20), m ARRAY<INT>)");
    List<Object> values =
        List.of(
            true,
            (byte) -128,
            (short) -300,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            new BigDecimal("170141183460469231731687303715884105727"),
            1.5f,
            -0.1,
            new BigDecimal("-1234567890123456.0001"),
            LocalDate.of(1901, 2, 3),
            LocalDateTime.of(1969, 12, 31, 23, 59, 58, 123_456_000),
            "é'\\\"\n😀",
            "[1, null]");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO typed VALUES (?" + ", ?".repeat(12) + ")")) {
      for (boolean nulls : List.of(false, true)) {
        for (int i = 0; i < values.size(); i++) {
          insert.setObject(i + 1, nulls ? null : values.get(i));
        }
        assertThat(insert.executeUpdate()).isEqualTo(1);
      }
    }
    try (ResultSet rows =
        connection.prepareStatement("SELECT * FROM typed ORDER BY d DESC").executeQuery()) {
      for (boolean nulls : List.of(false, true)) {
        assertThat(rows.next()).isTrue();
        for (int i = 0; i < values.size(); i++) {
          assertThat(
                  nulls ? rows.getObject(i + 1) : rows.getObject(i + 1, values.get(i).getClass()))
              .isEqualTo(nulls ? null : values.get(i));
        }
      }
      ResultSetMetaData columns = rows.getMetaData();
      assertThat(List.of(columns.getPrecision(9), columns.getScale(9), columns.getPrecision(12)))
          .containsExactly(20, 4, 20);
    }
  }

  @Test
  void lookupsSeeEachChangeAndErrorsHaveMySqlsNumbers() throws SQLException {
    try (PreparedStatement lookup = connection.prepareStatement("SELECT v FROM t WHERE k = ?")) {
      for (int k = 0; k < 5; k++) {
        statement.execute("INSERT INTO t VALUES (" + k + ", 'v" + k + "')");
        lookup.setInt(1, k);
        assertThat(column(lookup.executeQuery())).containsExactly("v" + k);
      }
      statement.execute("DROP TABLE t");
      assertThat(catchThrowableOfType(SQLException.class, lookup::executeQuery).getErrorCode())
          .isEqualTo(1146);
    }
    assertThat(query("SELECT database()")).containsExactly("wire");
  }

  @Test
  void carriesPacketsLargerThanAFrame() throws SQLException {
    for (int length : List.of(0xFFFFFF - 4, 17 << 20)) {
      String text = "x".repeat(length);
      try (PreparedStatement echo = connection.prepareStatement("SELECT ?")) {
        echo.setString(1, text);
        assertThat(column(echo.executeQuery()).get(0).length()).isEqualTo(length);
      }
    }
  }

  @Test
  void severalStatementsGiveSeveralResults() throws SQLException {
    assertThat(
            statement.execute(
                "INSERT INTO t VALUES (1, ';'), (2, 'b'); SELECT v FROM t WHERE k < 2"))
        .isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(column(statement.getResultSet())).containsExactly(";");
  }

  @Test
  void insertsCommitOrRollBackTogether() throws SQLException {
    statement.execute("CREATE TABLE other (k INT)");
    connection.setAutoCommit(false);
    statement.execute("INSERT INTO t VALUES (1, 'lost')");
    connection.rollback();
    statement.execute("INSERT INTO t VALUES (2, 'first')");
    statement.execute("INSERT INTO t (k) VALUES (3), (2)");
    for (String sql :
        List.of(
            "SELECT * FROM t",
            "INSERT INTO other VALUES (1)",
            "DELETE FROM other",
            "DROP TABLE other")) {
      assertThatThrownBy(() -> statement.execute(sql))
          .hasMessageContaining("A transaction cannot hold");
    }
    assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (4, 'x'), (NULL, 'y')"))
        .hasMessageContaining("NULL");
    try (Connection second = DriverManager.getConnection(url)) {
      assertThat(column(second.createStatement().executeQuery("SELECT k FROM t"))).isEmpty();
      second.createStatement().execute("BEGIN; INSERT INTO t VALUES (5, 'abandoned')");
    }
    connection.commit();
    assertThat(query("SELECT concat(k, coalesce(v, '-')) FROM t ORDER BY k"))
        .containsExactly("2-", "3-");
    await().until(() -> query("SHOW TRANSACTION").isEmpty());

    assertThatThrownBy(
            () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE))
        .hasMessageContaining("READ-COMMITTED");
  }

  @Test
  void cancellingKillsTheQuery() throws SQLException {
    statement.execute("INSERT INTO t SELECT n, 'v' FROM unnest(sequence(0, 200000)) AS s(n)");
    CompletableFuture<Void> cancel =
        CompletableFuture.runAsync(
            () -> {
              try (Connection second = DriverManager.getConnection(url)) {
                String running =
                    "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT sum(a.k%'";
                await()
                    .until(() -> !column(second.createStatement().executeQuery(running)).isEmpty());
                statement.cancel();
              } catch (SQLException e) {
                throw new IllegalStateException(e);
              }
            },
            work -> new Thread(work).start());
    assertThatThrownBy(() -> query("SELECT sum(a.k % b.k) FROM t a, t b"))
        .isInstanceOf(SQLException.class);
    cancel.join();
    assertThat(query("SELECT count(*) FROM t")).containsExactly("200000");
  }

  @Test
  void aPoolListsTheTables() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      pool.setMaximumPoolSize(1);
      try (Connection pooled = pool.getConnection()) {
        DatabaseMetaData about = pooled.getMetaData();
        assertThat(column(about.getCatalogs())).contains("wire");
        assertThat(column(about.getTables("wire", null, "%", null), 3)).containsExactly("t");
        assertThat(column(about.getColumns("wire", null, "t", "%"), 4)).containsExactly("k", "v");
        assertThat(column(about.getPrimaryKeys("wire", null, "t"), 4)).containsExactly("k");
      }
    }
  }

  private List<String> query(String sql) throws SQLException {
    return column(statement.executeQuery(sql));
  }

  private static List<String> column(ResultSet rows) throws SQLException {
    return column(rows, 1);
  }

  private static List<String> column(ResultSet rows, int position) throws SQLException {
    List<String> values = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        values.add(rows.getString(position));
      }
    }
    return values;
  }
}
