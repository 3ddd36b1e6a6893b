package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** Programs that know only JDBC. */
class ToolsTest extends DatabaseTest {
  @BeforeEach
  void createTable() throws SQLException {
    statement.execute(
        "CREATE TABLE t (k INT NOT NULL, v VARCHAR(9), INDEX by_v (v) USING INVERTED) UNIQUE KEY(k)");
  }

  @Test
  void springCommitsAndRollsBackOverAPool() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSourceClassName(SteleDataSource.class.getName());
      pool.addDataSourceProperty("url", SERVER.jdbcUrl() + "/scratch");
      pool.setMaximumPoolSize(2);
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      TransactionTemplate transaction =
          new TransactionTemplate(new DataSourceTransactionManager(pool));
      List<Object[]> rows = IntStream.range(0, 300).mapToObj(k -> new Object[] {k, null}).toList();

      transaction.executeWithoutResult(
          status -> jdbc.batchUpdate("INSERT INTO t VALUES (?, ?)", rows));
      assertThatThrownBy(
              () ->
                  transaction.executeWithoutResult(
                      status -> {
                        jdbc.update("INSERT INTO t VALUES (?, ?)", -1, "lost");
                        jdbc.update("INSERT INTO t VALUES (nonsense)");
                      }))
          .isInstanceOf(BadSqlGrammarException.class);
      assertThat(jdbc.update("UPDATE t SET v = ? WHERE k < ?", "low", 2)).isEqualTo(2);
      assertThat(jdbc.queryForObject("SELECT count(*) FROM t", Long.class)).isEqualTo(300);
    }
  }

  @Test
  void sqllineBrowsesAndQueries(@TempDir Path folder) throws IOException {
    String script =
        """
        INSERT INTO t VALUES (1, 'oak');
        SELECT v FROM t;
        !tables
        !columns t
        !primarykeys t
        !indexes t
        !importedkeys t
        !procedures
        !typeinfo
        !dbinfo
        """;
    Path file = Files.writeString(folder.resolve("script.sql"), script);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setProperty("x.sqlline.basedir", folder.toString());
    SqlLine shell = new SqlLine();
    shell.setOutputStream(output);
    shell.setErrorStream(output);
    String[] arguments = {
      "-u",
      SERVER.jdbcUrl() + "/scratch",
      "-n",
      "root",
      "-p",
      "",
      "--outputformat=csv",
      "--isolation=TRANSACTION_READ_COMMITTED",
      "--run=" + file
    };
    SqlLine.Status status = shell.begin(arguments, new ByteArrayInputStream(new byte[0]), false);
    assertThat(output.toString(UTF_8))
        .contains("'oak'", "'internal','scratch','t','TABLE'", "'t','k','1','PRIMARY'")
        .contains("'true','','by_v'", "'DECIMAL','3','38'", "'PKTABLE_CAT'")
        .doesNotContain("Error");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
