package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.fixtures.Spark;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Spark's own JDBC source, given only the driver's jar. */
@EnabledIfSystemProperty(named = "stele.clients", matches = "true")
class SparkSourceIT extends DatabaseTest {
  @Test
  @Timeout(300)
  void createsWritesAndFilters(@TempDir Path folder) throws SQLException {
    Spark spark = new Spark(folder);
    spark.sql("ADD JAR '" + Path.of("target", "stele-jdbc.jar").toAbsolutePath() + "'");
    spark.sql(
        """
        CREATE TABLE over_jdbc USING jdbc
        OPTIONS (url '%s', driver 'dev.stele.jdbc.SteleDriver', dbtable 'scratch.t')
        AS SELECT id, concat('a\\\\', id) AS name, id %% 2 = 0 AS even, id / 2 AS half FROM range(300)
        """
            .formatted(SERVER.jdbcUrl()));
    assertThat(lines("SELECT count(*), sum(half) FROM t")).containsExactly("300|22425.0");
    assertThat(spark.sql("SELECT id, name, even FROM over_jdbc WHERE name = 'a\\\\7'"))
        .containsExactly(List.of("7", "a\\7", "false"));
    spark.sql("DROP TABLE over_jdbc");
  }
}
