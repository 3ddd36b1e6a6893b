package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionTest extends DatabaseTest {
  @BeforeEach
  void begin() throws SQLException {
    statement.execute("CREATE TABLE t (k INT NOT NULL, v INT) UNIQUE KEY(k)");
    statement.execute("CREATE TABLE other (k INT)");
    statement.execute("INSERT INTO other VALUES (7)");
    connection.setAutoCommit(false);
  }

  @Test
  void insertsOfEveryKindAppearTogetherAndInOrder() throws SQLException {
    assertThat(statement.executeUpdate("INSERT INTO t VALUES (0, -1), (-1, -1)")).isEqualTo(2);
    insertBatch(1000);
    insertBatch(2);
    statement.execute("INSERT INTO t SELECT k, 0 FROM other");
    assertThat(seenByOthers()).containsExactly("0|null");
    connection.commit();
    assertThat(seenByOthers()).containsExactly("1001|" + (997 * 1000 + 2 * 2 - 1));
  }

  @Test
  void aRollbackOrACloseDropsThem() throws SQLException {
    insertBatch(1000);
    connection.rollback();
    insertBatch(1);
    connection.setAutoCommit(true);
    connection.setAutoCommit(false);
    insertBatch(3);
    connection.close();
    assertThat(seenByOthers()).containsExactly("1|1");
  }

  @Test
  void aFailedInsertLeavesTheOthers() throws SQLException {
    assertFails("22018", () -> statement.execute("INSERT INTO other VALUES ('x')"));
    insertBatch(1);
    assertFails("22018", () -> statement.execute("INSERT INTO t VALUES (5, 5), (6, 'x')"));
    connection.commit();
    assertThat(seenByOthers()).containsExactly("1|1");
  }

  @Test
  void whatItCannotDoIsAnError() throws SQLException {
    assertFails("0A000", () -> statement.execute("DELETE FROM other WHERE k = 7"));
    insertBatch(1);
    for (String sql :
        List.of(
            "INSERT INTO other VALUES (1)",
            "INSERT INTO t WITH LABEL mine VALUES (1, 1)",
            "INSERT OVERWRITE TABLE t VALUES (1, 1)",
            "INSERT INTO t SELECT k + 1, v FROM t",
            "UPDATE t SET v = 1 WHERE k = 0",
            "SELECT v FROM t WHERE k = 0",
            "TRUNCATE TABLE t",
            "COMMIT")) {
      assertFails("0A000", () -> statement.execute(sql));
    }
    assertFails("0A000", connection::setSavepoint);
    assertFails(
        "0A000", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
    assertThat(lines("SELECT k FROM other")).containsExactly("7");
    connection.setAutoCommit(true);
    assertFails("25000", connection::commit);
    assertFails("25000", connection::rollback);
    assertThat(seenByOthers()).containsExactly("1|1");
  }

  /** The keys from 0, each with the number of rows as its value. */
  private void insertBatch(int rows) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
      for (int k = 0; k < rows; k++) {
        insert.setInt(1, k);
        insert.setInt(2, rows);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(rows).containsOnly(1);
    }
  }

  private static List<String> seenByOthers() throws SQLException {
    try (Connection other = DriverManager.getConnection(SERVER.jdbcUrl())) {
      return lines(other.createStatement().executeQuery("SELECT count(*), sum(v) FROM scratch.t"));
    }
  }
}
