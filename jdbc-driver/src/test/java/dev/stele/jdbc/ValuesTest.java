package dev.stele.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends DatabaseTest {
  private static final LocalDateTime SKIPPED_IN_NEW_YORK =
      LocalDateTime.parse("2025-03-09T02:30:00.000001");

  private final TimeZone home = TimeZone.getDefault();

  @AfterEach
  void goHome() {
    TimeZone.setDefault(home);
  }

  @Test
  void aLongResultKeepsItsDatesApart() throws SQLException {
    String days =
        "SELECT n % 5000, DATE '1965-01-01' + INTERVAL (n % 5000) DAY FROM unnest(sequence(0, 12000)) AS s(n)";
    try (ResultSet rows = statement.executeQuery(days)) {
      while (rows.next()) {
        assertThat(rows.getDate(2).toLocalDate())
            .isEqualTo(LocalDate.of(1965, 1, 1).plusDays(rows.getInt(1)));
      }
      assertThat(rows.isAfterLast()).isTrue();
    }
  }

  @Test
  void everyTypeGoesInAndComesOut() throws SQLException {
    statement.execute(
        """
        CREATE TABLE t (id INT, b BOOLEAN, t TINYINT, s SMALLINT, l BIGINT, h LARGEINT, f FLOAT,
          d DOUBLE, p DECIMAL(38,4), c CHAR(3), v VARCHAR(9), x STRING, day DATE, at_time DATETIME(6))
        """);
    List<Object> values =
        List.of(
            1,
            true,
            -128,
            32_767,
            Long.MIN_VALUE,
            new BigDecimal(BigInteger.TWO.pow(127).negate()),
            0.1f,
            Double.MIN_VALUE,
            new BigDecimal("9".repeat(34) + ".9999"),
            "a ",
            "😀",
            "",
            Date.valueOf("0001-01-01"),
            Timestamp.valueOf("9999-12-31 23:59:59.999999"));
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?" + ", ?".repeat(13) + ")");
    for (int i = 1; i <= values.size(); i++) {
      insert.setObject(i, values.get(i - 1));
    }
    insert.executeUpdate();
    for (int i = 1; i <= values.size(); i++) {
      insert.setNull(i, Types.INTEGER);
    }
    insert.executeUpdate();

    ResultSet rows = firstRow("SELECT * FROM t ORDER BY id");
    for (int i = 1; i <= values.size(); i++) {
      assertThat(rows.getObject(i)).isNull();
      assertThat(rows.getLong(i)).isZero();
      assertThat(rows.wasNull()).isTrue();
    }
    assertThat(rows.next()).isTrue();
    for (int i = 1; i <= values.size(); i++) {
      assertThat(rows.getObject(i)).isEqualTo(values.get(i - 1));
      assertThat(rows.getObject(i).getClass().getName())
          .isEqualTo(rows.getMetaData().getColumnClassName(i));
      assertThat(rows.getString(i).length())
          .isLessThanOrEqualTo(rows.getMetaData().getColumnDisplaySize(i));
    }
    List<String> names = List.of("id b t s l h f d p c v x day at_time".split(" ", -1));
    for (int i = 0; i < names.size(); i++) {
      PreparedStatement query =
          connection.prepareStatement("SELECT count(*) FROM t WHERE " + names.get(i) + " <=> ?");
      query.setObject(1, values.get(i));
      assertThat(lines(query.executeQuery())).as(names.get(i)).containsExactly("1");
      query.setNull(1, Types.NULL);
      assertThat(lines(query.executeQuery())).as(names.get(i)).containsExactly("1");
    }
  }

  @Test
  void gettersConvertButNeverWrapAround() throws SQLException {
    ResultSet row =
        firstRow("SELECT 128, -2.75, ' 12 ', 'oak', 1e300, '2024-02-29', '1e999999999'");
    assertThat(row.getShort(1)).isEqualTo((short) 128);
    assertFails("22003", () -> row.getByte(1));
    assertThat(row.getInt(2)).isEqualTo(-2);
    assertThat(row.getDouble(2)).isEqualTo(-2.75);
    assertThat(row.getObject(3, Long.class)).isEqualTo(12);
    assertFails("22018", () -> row.getInt(4));
    assertFails("22018", () -> row.getBoolean(4));
    assertFails("22003", () -> row.getLong(5));
    assertFails("22003", () -> row.getFloat(5));
    assertThat(row.getObject(6, LocalDate.class)).isEqualTo("2024-02-29");
    assertFails("22003", () -> row.getLong(7));
    assertFails("42804", () -> row.getDate(1));
  }

  @Test
  void aValueThatSteleCannotHoldIsRefusedWhenItIsSet() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT ?");
    assertFails("22003", () -> query.setObject(1, BigInteger.TWO.pow(127)));
    assertFails("22003", () -> query.setBigDecimal(1, new BigDecimal("0." + "1".repeat(39))));
    assertFails("22008", () -> query.setObject(1, LocalDateTime.MAX));
    assertFails("22018", () -> query.setString(1, "\uD83D"));
    assertFails("0A000", () -> query.setObject(1, Duration.ZERO));
    query.setBigDecimal(1, new BigDecimal("1E+3"));
    assertThat(lines(query.executeQuery())).containsExactly("1000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/New_York", "Pacific/Kiritimati"})
  void aDatetimeIsAWallClock(String zone) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    statement.execute(
        "CREATE TABLE c1 (id INT, at_time DATETIME(6)) DUPLICATE KEY(id)"
            + " DISTRIBUTED BY HASH(id) BUCKETS 2");
    statement.execute(
        "INSERT INTO c1 VALUES (1,'2025-03-09 02:30:00.000001'),(2,'1969-12-31 23:59:59.999999')");
    assertThat(lines("SELECT at_time FROM c1 ORDER BY id"))
        .containsExactly("2025-03-09 02:30:00.000001", "1969-12-31 23:59:59.999999");
    assertThat(lines("SELECT id FROM c1 WHERE at_time = '2025-03-09 02:30:00.000001'"))
        .containsExactly("1");

    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
    ResultSet rows = firstRow("SELECT at_time FROM c1 ORDER BY id");
    assertThat(rows.getObject(1, LocalDateTime.class)).isEqualTo(SKIPPED_IN_NEW_YORK);
    Timestamp inUtc = rows.getTimestamp(1, utc);
    assertThat(inUtc.toInstant()).isEqualTo("2025-03-09T02:30:00.000001Z");
    assertThat(rows.next()).isTrue();
    Timestamp local = rows.getTimestamp(1);
    assertThat(local).hasToString("1969-12-31 23:59:59.999999");
    assertThat(rows.getDate(1)).hasToString("1969-12-31");

    PreparedStatement query = connection.prepareStatement("SELECT id FROM c1 WHERE at_time = ?");
    query.setObject(1, SKIPPED_IN_NEW_YORK);
    assertThat(lines(query.executeQuery())).containsExactly("1");
    query.setTimestamp(1, inUtc, utc);
    assertThat(lines(query.executeQuery())).containsExactly("1");
    query.setTimestamp(1, local);
    assertThat(lines(query.executeQuery())).containsExactly("2");
  }

  @Test
  void aValueThatJavaSqlSkipsIsNeverShifted() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    ResultSet row =
        firstRow(
            "SELECT CAST('2025-03-09 02:30:00.000001' AS DATETIME(6)), CAST('1582-10-10' AS DATE)");
    assertFails("22008", () -> row.getTimestamp(1));
    assertThat(row.getObject(1)).isEqualTo(SKIPPED_IN_NEW_YORK);
    assertFails("22008", () -> row.getDate(2));
    assertThat(row.getObject(2)).isEqualTo(LocalDate.of(1582, 10, 10));
  }
}
