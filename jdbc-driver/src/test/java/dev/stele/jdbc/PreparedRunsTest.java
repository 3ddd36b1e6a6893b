package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Statements that run many times, whose text and columns cross the wire once. */
class PreparedRunsTest extends DatabaseTest {
  private static final String LOOKUP = "SELECT * FROM t WHERE k = ?";

  @BeforeEach
  void createTable() throws SQLException {
    statement.execute("CREATE TABLE t (k INT, v STRING) UNIQUE KEY (k)");
    statement.execute("INSERT INTO t VALUES (1, 'one'), (2, NULL), (3, repeat('x', 300000))");
  }

  @Test
  void aLookupFollowsItsTable() throws SQLException {
    try (PreparedStatement lookup = connection.prepareStatement(LOOKUP);
        Connection other = DriverManager.getConnection(SERVER.jdbcUrl() + "/scratch");
        java.sql.Statement changes = other.createStatement()) {
      for (int i = 0; i < 300; i++) {
        assertThat(run(lookup, 1)).containsExactly("1|one");
        assertThat(run(lookup, 2)).containsExactly("2|null");
        assertThat(run(lookup, 4)).isEmpty();
      }
      assertThat(run(lookup, 3)).containsExactly("3|" + "x".repeat(300_000));
      assertFails("22018", () -> run(lookup, "one"));
      assertThat(run(lookup, 1)).containsExactly("1|one");
      changes.execute("UPDATE t SET v = 'new' WHERE k = 1");
      assertThat(run(lookup, 1)).containsExactly("1|new");
      changes.execute("DROP TABLE t");
      assertFails("42S02", () -> run(lookup, 1));
      changes.execute("CREATE TABLE t (k BIGINT, a INT, b DATE) UNIQUE KEY (k)");
      changes.execute("INSERT INTO t VALUES (1, 2, '2024-01-02')");
      assertThat(run(lookup, 1)).containsExactly("1|2|2024-01-02");
    }
  }

  @Test
  void statementsThatShareASlotAreNeverConfused() throws SQLException {
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 80; i++) {
        try (PreparedStatement query =
            connection.prepareStatement("SELECT ? + " + i + " AS c" + i)) {
          assertThat(run(query, 0)).containsExactly(Integer.toString(i));
          assertThat(query.executeQuery().getMetaData().getColumnLabel(1)).isEqualTo("c" + i);
        }
      }
    }
  }

  @Test
  void repeatsAStatementWithValuesOfEveryType() throws SQLException {
    List<Object> values =
        Arrays.asList(
            1,
            null,
            true,
            Long.MIN_VALUE,
            -0.5f,
            Double.NaN,
            "",
            "é😀\0",
            "y".repeat(5000),
            new BigDecimal("-12345678901234567890123.456"),
            BigInteger.ONE.shiftLeft(127).negate(),
            LocalDate.of(1, 2, 3),
            LocalDateTime.of(2024, 1, 2, 3, 4, 5, 6000));
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?")) {
      for (Object value : values) {
        String unseen = "SELECT ? -- " + values.indexOf(value);
        try (PreparedStatement first = connection.prepareStatement(unseen)) {
          List<String> expected = run(first, value);
          assertThat(List.of(run(echo, value), run(echo, value))).containsOnly(expected);
        }
      }
    }
  }

  @Test
  void closingAConnectionLeavesTheOthersAlone() throws SQLException {
    String many = "SELECT a.v FROM t a, t b, t c, t d, t e";
    ResultSet unread = statement.executeQuery(many);
    ResultSet orphan;
    try (Connection other = DriverManager.getConnection(SERVER.jdbcUrl() + "/scratch")) {
      orphan = other.createStatement().executeQuery(many);
      assertThat(run(other.prepareStatement(LOOKUP), 1)).containsExactly("1|one");
    }
    assertFails("HY010", orphan::next);
    assertThat(lines(unread)).hasSize(243);
  }

  @Test
  void aBatchOfUpdatesCountsTheRunsThatCommitted() throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE t SET v = 'b' WHERE k > ?")) {
      for (Object least : List.of(1, 2, "x", 0)) {
        update.setObject(1, least);
        update.addBatch();
      }
      SQLException failure = assertFails("22018", update::executeBatch);
      assertThat(((BatchUpdateException) failure).getUpdateCounts()).containsExactly(2, 1);
    }
    assertThat(lines("SELECT v FROM t ORDER BY k")).containsExactly("one", "b", "b");
  }

  private static List<String> run(PreparedStatement query, Object value) throws SQLException {
    query.setObject(1, value);
    return lines(query.executeQuery());
  }
}
