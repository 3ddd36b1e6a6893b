package dev.stele.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large batch travels by columns, and must do what its rows do as parameters. */
class LargeBatchTest extends DatabaseTest {
  private static final int ROWS = 6000;
  private static final String COLUMNS =
      "(k INT, b BOOLEAN, t TINYINT, l LARGEINT, d DECIMAL(9,2), w DECIMAL(38,10), f FLOAT, g DOUBLE,"
          + " day DATE, at DATETIME(3), c CHAR(4), s STRING, untold INT DEFAULT '9')";

  /** From this row on, dates come as text, which only the server reads. */
  @ParameterizedTest
  @ValueSource(ints = {5, ROWS - 5, ROWS})
  void storesWhatParametersWould(int firstTextDate) throws SQLException {
    for (String table : List.of("columnar", "plain")) {
      statement.execute("CREATE TABLE " + table + COLUMNS);
      Random random = new Random(1);
      try (PreparedStatement insert =
          connection.prepareStatement(
              "INSERT INTO %s (k, b, t, l, d, w, f, g, day, at, c, s) VALUES (%s, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                  .formatted(table, table.equals("plain") ? "(?)" : "?"))) {
        for (int k = 0; k < ROWS; k++) {
          add(insert, row(k, k >= firstTextDate, random));
        }
        assertThat(insert.executeBatch()).hasSize(ROWS).containsOnly(1);
      }
    }
    assertThat(lines("SELECT * FROM columnar ORDER BY k"))
        .hasSize(ROWS)
        .isEqualTo(lines("SELECT * FROM plain ORDER BY k"));
  }

  @Test
  void oneBadRowLoadsNone() throws SQLException {
    statement.execute("CREATE TABLE t (n TINYINT NOT NULL, s VARCHAR(2), d DECIMAL(3,1))");
    List<List<Object>> bad =
        List.of(
            List.of(128, "a", 1),
            Arrays.asList(null, "a", 1),
            List.of(1, "abc", 1),
            List.of(1, "a", 100),
            List.of(1, "a", new BigDecimal("0.25")));
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
      for (List<Object> row : bad) {
        add(insert, row);
        String state = catchThrowableOfType(SQLException.class, insert::executeBatch).getSQLState();
        for (int i = 0; i < 500; i++) {
          add(insert, i == 400 ? row : List.of(1, "a", 1));
        }
        assertFails(state, insert::executeBatch);
      }
    }
    assertThat(lines("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void keepsTheSessionsWayOfInserting() throws SQLException {
    statement.execute("CREATE TABLE t (k INT, a INT, b INT) UNIQUE KEY(k)");
    statement.execute("INSERT INTO t VALUES (0, 1, 2)");
    statement.execute("SET enable_unique_key_partial_update = true");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (k, a) VALUES (?, ?)")) {
      for (int k = 0; k < 500; k++) {
        add(insert, List.of(k, 5));
      }
      insert.executeBatch();
    }
    assertThat(lines("SELECT * FROM t WHERE k = 0")).containsExactly("0|5|2");
  }

  private static void add(PreparedStatement insert, List<Object> row) throws SQLException {
    for (int i = 0; i < row.size(); i++) {
      insert.setObject(i + 1, row.get(i));
    }
    insert.addBatch();
  }

  private static List<Object> row(int k, boolean textDate, Random random) {
    LocalDate day = LocalDate.ofEpochDay(random.nextInt(40_000) - 20_000);
    LocalDateTime at = day.atStartOfDay().plusNanos(random.nextInt(86_400_000) * 1_000_000L);
    List<Object> row =
        Arrays.asList(
            k,
            random.nextBoolean(),
            (long) random.nextInt(256) - 128,
            new BigInteger(1 + random.nextInt(126), random).negate(),
            BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, random.nextInt(3)),
            k % 2 == 0 ? (Object) random.nextLong() : new BigDecimal(new BigInteger(90, random), 4),
            random.nextFloat(),
            random.nextGaussian(),
            textDate ? day.toString() : day,
            at,
            "é ".substring(random.nextInt(3)),
            "😀x".repeat(random.nextInt(30)));
    row.set(1 + random.nextInt(row.size() - 1), null);
    return row;
  }
}
