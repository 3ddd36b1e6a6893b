package dev.stele.server.flight;

import static dev.stele.client.Clients.lines;
import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Arrow's own Flight SQL JDBC driver, which knows nothing of Stele. */
@Timeout(120)
class ArrowJdbcDriverTest {
  private static final String URL =
      "jdbc:arrow-flight-sql://" + SERVER.address() + "/?useEncryption=false";

  private static SteleClient client;
  private static Connection connection;
  private static Statement statement;

  @BeforeAll
  static void connect() throws SQLException {
    client = Clients.inNewDatabase("arrow_jdbc");
    Clients.createNumbers(client, "numbers", 100_000);
    connection = DriverManager.getConnection(URL, "root", "");
    statement = connection.createStatement();
    statement.execute("USE arrow_jdbc");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    connection.close();
    client.close();
  }

  @Test
  void refusesAWrongPassword() {
    assertThatThrownBy(() -> DriverManager.getConnection(URL, "root", "wrong"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("UNAUTHENTICATED");
  }

  @Test
  void readsEveryEndpointOfAQuery() throws SQLException {
    long sum = 0;
    try (ResultSet rows = statement.executeQuery("SELECT n FROM numbers")) {
      while (rows.next()) {
        sum += rows.getLong("n");
      }
    }
    assertThat(sum).isEqualTo(99_999L * 100_000 / 2);
    assertThat(column(statement.executeQuery("SELECT n FROM numbers WHERE n < 0"), "n")).isEmpty();
    assertThat(column(statement.executeQuery("SELECT count(*) c FROM numbers"), "c"))
        .containsExactly("100000");
  }

  @Test
  void readsEveryType() throws SQLException {
    statement.execute(
        """
        CREATE TABLE typed (b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, h LARGEINT, f FLOAT,
          d DOUBLE, p DECIMAL(38,4), c CHAR(3), v VARCHAR(9), x STRING, day DATE, at_time DATETIME(6))
        """);
    statement.execute(
        """
        INSERT INTO typed VALUES (true, -128, 300, 70000, 5000000000,
          '-170141183460469231731687303715884105728', 1.5, 0.1, -12.5, 'abc', 'é', NULL,
          '2024-02-29', '2025-03-09 02:30:00.000001')
        """);
    try (ResultSet row = statement.executeQuery("SELECT * FROM typed")) {
      assertThat(row.next()).isTrue();
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= 12; i++) {
        values.add(row.getString(i));
      }
      assertThat(String.join("|", values))
          .isEqualTo(
              "true|-128|300|70000|5000000000|-170141183460469231731687303715884105728"
                  + "|1.5|0.1|-12.5000|abc|é|null");
      Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
      assertThat(row.getDate("day", utc).getTime())
          .isEqualTo(Instant.parse("2024-02-29T00:00:00Z").toEpochMilli());
      assertThat(row.getTimestamp("at_time").toLocalDateTime())
          .isEqualTo("2025-03-09T02:30:00.000001");
      assertThat(row.getMetaData().getPrecision(11)).isEqualTo(9);
    }
  }

  @Test
  void aWriteRunsOnceHoweverItIsExecuted() throws SQLException {
    statement.execute("CREATE TABLE once (n INT)");
    assertThat(statement.executeUpdate("INSERT INTO once VALUES (1), (2)")).isEqualTo(2);
    statement.execute("INSERT INTO once VALUES (3)");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO once VALUES (?)")) {
      insert.setInt(1, 4);
      assertThat(insert.executeUpdate()).isEqualTo(1);
      insert.setInt(1, 5);
      insert.execute();
      for (int n = 6; n <= 7; n++) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    assertThat(lines(client, "SELECT n FROM once ORDER BY n"))
        .containsExactly("1", "2", "3", "4", "5", "6", "7");
  }

  @Test
  void bindsParametersUnchanged() throws SQLException {
    statement.execute(
        "CREATE TABLE bound (s STRING, p DECIMAL(9,2), day DATE, at_time DATETIME(3))");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO bound VALUES (?, ?, ?, ?)")) {
      insert.setString(1, "it's");
      insert.setBigDecimal(2, new BigDecimal("1.25"));
      insert.setDate(3, Date.valueOf("2024-02-29"));
      insert.setTimestamp(4, Timestamp.valueOf("2024-02-29 12:34:56.789"));
      insert.executeUpdate();
    }
    assertThat(lines(client, "SELECT * FROM bound"))
        .containsExactly("it's|1.25|2024-02-29|2024-02-29 12:34:56.789");
    try (PreparedStatement query =
        connection.prepareStatement("SELECT n FROM numbers WHERE n = ?")) {
      for (long n : new long[] {7, 99_999}) {
        query.setLong(1, n);
        assertThat(column(query.executeQuery(), "n")).containsExactly(Long.toString(n));
      }
    }
  }

  @Test
  void listsMetadata() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(metadata.getDatabaseProductName()).isEqualTo("Stele");
    assertThat(metadata.getIdentifierQuoteString()).isEqualTo("`");
    assertThat(column(metadata.getCatalogs(), "TABLE_CAT")).containsExactly("internal");
    assertThat(column(metadata.getTableTypes(), "TABLE_TYPE"))
        .containsExactly("SYSTEM TABLE", "TABLE", "VIEW");
    assertThat(column(metadata.getSchemas(null, "arrow\\_j%"), "TABLE_SCHEM"))
        .containsExactly("arrow_jdbc");
    assertThat(column(metadata.getTables(null, "arrow_jdbc", "num%", null), "TABLE_NAME"))
        .containsExactly("numbers");
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate("CREATE VIEW arrow_jdbc.seen AS SELECT 1 AS one");
    }
    assertThat(
            column(
                metadata.getTables(null, "arrow_jdbc", null, new String[] {"VIEW"}), "TABLE_NAME"))
        .containsExactly("seen");
    assertThat(column(metadata.getColumns(null, "arrow_jdbc", "seen", null), "COLUMN_NAME"))
        .containsExactly("one");
    assertThat(column(metadata.getColumns(null, "arrow_jdbc", "numbers", null), "TYPE_NAME"))
        .containsExactly("BIGINT");
  }

  @Test
  void anErrorNamesItsCause() {
    assertThatThrownBy(() -> statement.executeQuery("SELECT nope FROM numbers"))
        .isInstanceOf(SQLException.class)
        .hasStackTraceContaining("Unknown column");
  }

  private static List<String> column(ResultSet rows, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        values.add(rows.getString(name));
      }
    }
    return values;
  }
}
