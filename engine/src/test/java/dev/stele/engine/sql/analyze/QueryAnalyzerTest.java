package dev.stele.engine.sql.analyze;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Scan;
import dev.stele.api.type.DataType;
import dev.stele.engine.TestEngine;
import dev.stele.engine.statement.Result;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryAnalyzerTest {
  private final TestEngine engine = new TestEngine();

  @BeforeEach
  void createTable() {
    engine.execute(
        "CREATE TABLE t (id BIGINT NOT NULL, s VARCHAR(17), p DECIMAL(11,3), t DATETIME(3), b BOOLEAN)");
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void describesColumnsAsTheyAreDeclared() {
    assertThat(engine.session().describe("SELECT * FROM t WHERE false").columns())
        .containsExactly(
            new ResultColumn("id", DataType.BIGINT, false),
            new ResultColumn("s", DataType.varchar(17), true),
            new ResultColumn("p", DataType.decimal(11, 3), true),
            new ResultColumn("t", DataType.datetime(3), true),
            new ResultColumn("b", DataType.BOOLEAN, true));
  }

  @Test
  void knowsWhichResultsCanBeNull() {
    assertThat(
            nullable(
                "SELECT a.id, b.id, a.id + 1, 1 / a.id, coalesce(b.id, 0) FROM t a LEFT JOIN t b ON a.s = b.s"))
        .containsExactly(false, true, false, true, false);
    assertThat(nullable("SELECT count(*), max(id), (SELECT id FROM t) FROM t"))
        .containsExactly(false, true, true);
    assertThat(nullable("SELECT id, id FROM t UNION SELECT 1, NULL")).containsExactly(false, true);
  }

  @Test
  void literalsTakeTheNarrowestType() {
    assertThat(
            engine
                .session()
                .describe("SELECT -128, 128, 32768, 2147483648, 9223372036854775808, 0.05, 1e0")
                .columns())
        .extracting(column -> column.type().toString())
        .containsExactly(
            "TINYINT", "SMALLINT", "INT", "BIGINT", "LARGEINT", "DECIMAL(2,2)", "DOUBLE");
  }

  @Test
  void parametersTakeTheTypesOfTheirPlaces() {
    assertThat(
            engine
                .session()
                .describe("SELECT ?, '?' FROM t WHERE ? < p AND t IN (?, ?) AND s LIKE ? LIMIT ?")
                .parameters())
        .extracting(DataType::toString)
        .containsExactly(
            "STRING", "DECIMAL(11,3)", "DATETIME(3)", "DATETIME(3)", "STRING", "BIGINT");
    assertThat(engine.session().describe("INSERT INTO t (b, id) VALUES (?, ?)"))
        .isEqualTo(new StatementShape(List.of(DataType.BOOLEAN, DataType.BIGINT), List.of()));
  }

  @Test
  void parametersStayData() {
    Literal text = Literal.of("'); -- \\ ? `");
    engine
        .session()
        .execute("INSERT INTO t (id, s) VALUES (?, ?), (2, 'b')", List.of(Literal.of(1), text));
    assertThat(rows("SELECT s FROM t WHERE s = ? LIMIT ?", text, Literal.of(5)))
        .containsExactly(text.text());
    assertThat(rows("SELECT id FROM t ORDER BY ?, id DESC", Literal.of(1)))
        .containsExactly("2", "1");
    assertThatThrownBy(() -> rows("SELECT ?, ?", text)).hasMessageContaining("2 parameters, but 1");
  }

  @Test
  void takesAHundredThousandRowsAndConstants() {
    engine.execute(
        "INSERT INTO t (id, p) VALUES " + repeat(100_000, i -> "(" + i + ", -0.5)", ","));
    assertThat(
            engine.rows(
                "SELECT count(*), sum(p) FROM t WHERE id IN ("
                    + repeat(100_000, i -> "" + -2 * (i - 50_000), ",")
                    + ")"))
        .containsExactly("50000|-25000.000");
  }

  @Test
  void longChainsAreNotDeep() {
    engine.execute("INSERT INTO t (id) VALUES (1999), (2000)");
    assertThat(engine.rows("SELECT id FROM t WHERE " + repeat(2000, i -> "id + 0 = " + i, " OR ")))
        .containsExactly("1999");
    assertThat(
            engine.rows(
                "SELECT count(*) FROM (" + repeat(1000, i -> "SELECT " + i, " UNION ALL ") + ") u"))
        .containsExactly("1000");
  }

  @Test
  void runsWhatIsJustWithinTheDepthLimit() {
    engine.execute("INSERT INTO t (id) VALUES (1)");
    assertThat(engine.rows("SELECT " + "abs(".repeat(200) + "id" + ")".repeat(200) + " FROM t"))
        .containsExactly("1");
    assertThat(engine.rows("SELECT id" + " + id".repeat(389) + " FROM t")).containsExactly("390");
    assertThat(engine.rows("SELECT * FROM (".repeat(98) + "SELECT id FROM t" + ") x".repeat(98)))
        .containsExactly("1");
  }

  @Test
  void refusesWhatIsTooDeepOrTooLarge() {
    int deep = 5000;
    List<String> statements =
        List.of(
            "SELECT " + "(".repeat(deep) + "1" + ")".repeat(deep),
            "SELECT " + "CASE WHEN b THEN ".repeat(deep) + "1" + " END".repeat(deep) + " FROM t",
            "SELECT id" + " + id".repeat(deep) + " FROM t",
            "SELECT " + "NOT ".repeat(deep) + "b FROM t",
            "SELECT 1 FROM " + repeat(deep, i -> "t t" + i, ", "),
            "SELECT " + repeat(deep, i -> "(SELECT " + i + " FROM t)", ", "),
            "SELECT " + "(".repeat(50) + "id" + " BETWEEN id AND id)".repeat(50) + " FROM t",
            "WITH w0 AS (SELECT 1), "
                + repeat(
                    50, i -> "w%d AS (SELECT 1 FROM w%d a, w%d b)".formatted(i + 1, i, i), ", ")
                + " SELECT * FROM w50",
            "SELECT (SELECT id FROM t WHERE t.id = x.id) id FROM (".repeat(40)
                + "SELECT id FROM t"
                + ") x".repeat(40),
            "SELECT " + repeat(60_000, _ -> "1", ", "));
    for (String sql : statements) {
      assertThat(engine.failure(sql).code())
          .as(sql.substring(0, 60))
          .isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }
  }

  @Test
  void commonSubqueriesJoinTheOuterRowsWithoutCopyingThem() {
    assertThat(shape("EXISTS (SELECT * FROM t i WHERE i.id = o.id AND i.s <> o.s)"))
        .isEqualTo("MARK(t, t)");
    assertThat(shape("s NOT IN (SELECT s FROM t i WHERE i.p < o.p)")).isEqualTo("MARK(t, t)");
    assertThat(shape("p < (SELECT 0.5 * avg(p) FROM t i WHERE i.id + 1 = o.id)"))
        .isEqualTo("LEFT(t, t)");
    assertThat(shape("p < (SELECT avg(p) FROM t)")).isEqualTo("INNER(t, t)");
  }

  private String shape(String condition) {
    return joins(
        ((Result.QueryRows) engine.session().execute("SELECT id FROM t o WHERE " + condition))
            .plan());
  }

  private static String joins(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.table().table();
      case Join join -> join.kind() + "(" + joins(join.left()) + ", " + joins(join.right()) + ")";
      default -> joins(plan.inputs().getFirst());
    };
  }

  private List<Boolean> nullable(String sql) {
    return engine.session().describe(sql).columns().stream().map(ResultColumn::nullable).toList();
  }

  private List<String> rows(String sql, Literal... parameters) {
    return TestEngine.values((Result.Rows) engine.session().execute(sql, List.of(parameters)))
        .stream()
        .map(row -> row.getFirst().text())
        .toList();
  }

  private static String repeat(int count, IntFunction<String> part, String separator) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }
}
