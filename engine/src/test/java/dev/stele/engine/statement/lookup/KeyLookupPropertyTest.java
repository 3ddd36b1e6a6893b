package dev.stele.engine.statement.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.KeyModel;
import dev.stele.api.type.DataType;
import dev.stele.engine.TestEngine;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lookups give the rows, columns and errors that the general path does with pruning off. */
class KeyLookupPropertyTest {
  private static final long SEED = 20_270_103;
  private static final List<Literal> ODD_VALUES =
      List.of(
          Literal.nullOf(DataType.STRING),
          Literal.of(""),
          Literal.of("x"),
          Literal.of("1"),
          Literal.of(0),
          Literal.of(Long.MIN_VALUE),
          Literal.TRUE,
          new Literal(DataType.DOUBLE, 1.0),
          new Literal(DataType.decimal(2, 1), 15L),
          new Literal(DataType.DATE, 19_723L),
          new Literal(DataType.LARGEINT, BigInteger.ONE.shiftLeft(64)));

  /** A key type, and how to make a value of it from an integer n. */
  enum KeyType {
    BOOLEAN("BOOLEAN", "n % 2 = 0"),
    TINYINT("TINYINT", "n % 256 - 128"),
    SMALLINT("SMALLINT", "n - 3000"),
    INT("INT", "n * 1000 - 70000"),
    BIGINT("BIGINT", "(n - 50) * 1000000000001"),
    LARGEINT("LARGEINT", "(n - 50) * 18446744073709551616"),
    DECIMAL("DECIMAL(12,2)", "(n - 50) * 0.25"),
    WIDE_DECIMAL("DECIMAL(38,4)", "(n - 50) * 12345678901234567890.5"),
    DATE("DATE", "DATE '2024-01-01' + INTERVAL n DAY"),
    DATETIME("DATETIME(6)", "TIMESTAMP '2024-01-01 00:00:00' + INTERVAL (n * 7) MICROSECOND"),
    CHAR("CHAR(8)", "concat(n % 300, repeat(' ', n % 2))"),
    VARCHAR(
        "VARCHAR(40)", "concat(CASE n % 3 WHEN 0 THEN '\uFFFD' WHEN 1 THEN '😀' ELSE '' END, n)"),
    LONG_VARCHAR("VARCHAR(400)", "concat(repeat('long ', 60), n)");

    final String type;
    final String value;

    KeyType(String type, String value) {
      this.type = type;
      this.value = value;
    }
  }

  private final TestEngine engine = new TestEngine();
  private final Session general = engine.engine().login("root", "");

  @BeforeEach
  void createNumbers() {
    general.use("test");
    general.set("enable_pruning", "false");
    engine.execute(
        "CREATE TABLE d (d INT)",
        "INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
        "CREATE TABLE numbers (n INT)",
        "INSERT INTO numbers SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d FROM d a, d b, d c, d e");
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @ParameterizedTest
  @EnumSource
  void agreesWithTheGeneralPath(KeyType key) {
    Random random = new Random(SEED + key.name().hashCode());
    for (KeyModel model : KeyModel.values()) {
      fill(key, model, random);
      List<List<Literal>> candidates =
          TestEngine.values(
              (Result.Rows)
                  general.execute("SELECT k, g, v FROM staged WHERE v % 101 = 0 ORDER BY v"));
      int lookedUp = 0;
      for (int i = 0; i < 25; i++) {
        List<Literal> row = candidates.get(random.nextInt(candidates.size()));
        Literal k = i % 5 == 4 ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size())) : row.get(0);
        Literal g = i % 7 == 6 ? Literal.of(random.nextInt(5) - 1) : row.get(1);
        boolean prepared = random.nextBoolean();
        String sql =
            "SELECT v, t.* FROM t WHERE g = %s AND k = %s"
                .formatted(prepared ? "?" : g, prepared ? "?" : k);
        List<Literal> parameters = prepared ? List.of(g, k) : List.of();
        Outcome found = run(engine.session(), sql, parameters);
        Outcome expected = run(general, sql, parameters);
        assertThat(found.answer())
            .as("%s, %s with %s", model, sql, parameters)
            .isEqualTo(expected.answer());
        assertThat(expected.lookedUp()).isFalse();
        lookedUp += found.lookedUp() ? 1 : 0;
      }
      assertThat(lookedUp).isGreaterThan(12);
    }
  }

  @Test
  void leavesAKeyWithVeryManyRowsToTheScan() {
    engine.execute(
        "CREATE TABLE t (k INT, v INT) DUPLICATE KEY (k)",
        "INSERT INTO t SELECT 1, n FROM numbers UNION ALL SELECT 2, n FROM numbers WHERE n < 8000");
    assertThat(engine.rows("SELECT v FROM t WHERE k = 2")).hasSize(8000).doesNotHaveDuplicates();
    assertThat(engine.rows("SELECT v FROM t WHERE k = 1")).hasSize(10_000);
    assertThat(engine.rows("SELECT v FROM t WHERE k = 1 LIMIT 5000")).hasSize(5000);
    assertThat(engine.rows("EXPLAIN SELECT v FROM t WHERE k = 2").getFirst())
        .startsWith("KeyLookup");
    assertThat(engine.rows("EXPLAIN SELECT v FROM t WHERE k = 1"))
        .noneMatch(s -> s.contains("KeyLookup"));
  }

  @Test
  void keepsDatabasesApartAndChecksTheCountOfParameters() {
    String sql = "SELECT v FROM t WHERE k = ?";
    for (String database : List.of("a", "b")) {
      engine.execute(
          "CREATE DATABASE " + database,
          "USE " + database,
          "CREATE TABLE t (k INT, v STRING) UNIQUE KEY (k)",
          "INSERT INTO t VALUES (1, '" + database + "')");
      assertThat(engine.rows("SELECT v FROM t WHERE k = 1")).containsExactly(database);
    }
    assertThat(run(engine.session(), sql, List.of(Literal.of(1), Literal.of(1))).answer())
        .contains("The statement has 1 parameters, but 2 were given");
  }

  @Test
  void givesUpWhenItsCallerCannotWait() {
    String sql = "SELECT n FROM numbers WHERE n = 5";
    assertThat(engine.session().lookUp(sql, List.of(), () -> true)).isNull();
    assertThat(engine.rows(sql)).containsExactly("5");
    assertThat(engine.session().lookUp(sql, List.of(), () -> false)).isNull();
    assertThat(TestEngine.values(engine.session().lookUp(sql, List.of(), () -> true))).hasSize(1);
  }

  /** Several blocks and segments, with repeated, replaced, deleted and NULL keys. */
  private void fill(KeyType key, KeyModel model, Random random) {
    String columns = random.nextBoolean() ? "k %s, g INT" : "g INT, k %s";
    String partitions =
        " PARTITION BY RANGE (g) (PARTITION a VALUES LESS THAN (1), PARTITION b VALUES LESS THAN (3))";
    List<String> layouts =
        List.of("HASH (k) BUCKETS 2", "HASH (g, k) BUCKETS 3", "HASH (g) BUCKETS 1");
    engine.execute(
        "DROP TABLE IF EXISTS t",
        "DROP TABLE IF EXISTS staged",
        "CREATE TABLE staged (k %s, g INT, v INT)".formatted(key.type),
        "INSERT INTO staged SELECT CASE WHEN n %% 41 > 0 THEN %s END, n DIV 2 %% 3, n FROM numbers"
            .formatted(key.value),
        "CREATE TABLE t (%s, v BIGINT %s) %s KEY (%s)%s DISTRIBUTED BY %s"
            .formatted(
                columns.formatted(key.type),
                model == KeyModel.AGGREGATE ? "SUM" : "NOT NULL",
                model,
                columns.startsWith("k") ? "k, g" : "g, k",
                random.nextBoolean() ? partitions : "",
                layouts.get(random.nextInt(layouts.size()))),
        "INSERT INTO t (k, g, v) SELECT * FROM staged WHERE v % 7 > 0",
        "INSERT INTO t (k, g, v) SELECT k, g, -v FROM staged WHERE v % 3 = 0",
        "DELETE FROM t WHERE g = 1 AND k IN (SELECT k FROM staged WHERE v % 4 = 0 AND v < 5000)");
  }

  private record Outcome(boolean lookedUp, List<Object> answer) {}

  private static Outcome run(Session session, String sql, List<Literal> parameters) {
    try {
      Result.Rows rows = (Result.Rows) session.execute(sql, parameters);
      List<String> lines = TestEngine.values(rows).stream().map(Object::toString).sorted().toList();
      return new Outcome(rows instanceof Result.LookedUp, List.of(rows.columns(), lines));
    } catch (SteleException e) {
      // Of several rows that cannot be converted, a parallel scan may name any.
      String message = e.getMessage().replaceFirst("convert '.*' to", "convert a value to");
      return new Outcome(false, List.of(e.code(), message));
    }
  }
}
