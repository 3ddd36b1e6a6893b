package dev.stele.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.engine.TestEngine;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Queries that tempt an optimizer into raising errors, or into taking far too long. */
class AwkwardQueryTest {
  private static TestEngine engine;

  @BeforeAll
  static void load() {
    engine = new TestEngine();
    engine.execute(
        "CREATE TABLE attributes (id INT, kind INT, v VARCHAR(9))",
        "INSERT INTO attributes VALUES (1, 1, '7'), (2, 2, 'abc'), (3, 1, '-1'), (4, 1, '1')",
        "CREATE TABLE kinds (kind INT, name VARCHAR(9))",
        "INSERT INTO kinds VALUES (1, 'number'), (2, 'text')",
        "CREATE TABLE n (i INT)",
        "INSERT INTO n VALUES " + repeat(1000, "(%d)", ","));
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void aJoinKeepsOtherTextFromACast() {
    String numbers = "SELECT id FROM attributes a %s AND CAST(v AS INT) > 0 ORDER BY id";
    for (boolean on : List.of(false, true)) {
      engine.execute("SET enable_runtime_filters = " + on);
      for (String join :
          List.of(
              "JOIN kinds k ON a.kind = k.kind WHERE name = 'number'",
              "JOIN kinds k ON a.kind = k.kind JOIN n ON n.i = id WHERE name = 'number'",
              "WHERE kind IN (SELECT kind FROM kinds WHERE name = 'number')",
              "WHERE kind NOT IN (SELECT kind FROM kinds WHERE name = 'text')")) {
        assertThat(engine.rows(numbers.formatted(join))).as(join).containsExactly("1", "4");
      }
      assertThat(
              engine
                  .failure(numbers.formatted("JOIN kinds k ON a.kind = k.kind WHERE true"))
                  .code())
          .isEqualTo(ErrorCode.INVALID_VALUE);
    }
  }

  @Test
  void anEarlierConjunctGuardsAJoinKey() {
    for (String kind : List.of("INNER", "LEFT", "RIGHT", "FULL")) {
      String join = kind + " JOIN n ON kind = 1 AND CAST(v AS INT) = i";
      assertThat(engine.rows("SELECT sum(id * i) FROM attributes " + join))
          .as(kind)
          .containsExactly("11");
    }
  }

  @Test
  void aChainOfProjectionsDoesNotMultiplyAPredicate() {
    String steps =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    "s%d AS (SELECT if(x > y, x - 1, x) x, if(x > y, y, x) y FROM s%d)"
                        .formatted(i + 1, i))
            .collect(Collectors.joining(", "));
    assertThat(
            engine.rows(
                "WITH s0 AS (SELECT i x, 0 y FROM n), "
                    + steps
                    + " SELECT x FROM s40 WHERE x > 958 GROUP BY x"))
        .containsExactly("959");
  }

  @Test
  void aKeyThatRepeatsOnBothSidesIsMatchedOnce() {
    String zeros = "(SELECT greatest(a.i + b.i - %d, 0) k FROM n a, n b WHERE a.i < %d)";
    String query = "SELECT count(*) FROM %s x WHERE %sEXISTS (SELECT 1 FROM %s y WHERE y.k = x.k)";
    String few = zeros.formatted(1297, 300);
    String many = zeros.formatted(5000, 1000);
    assertThat(engine.rows(query.formatted(few, "", many))).containsExactly("299999");
    assertThat(engine.rows(query.formatted(few, "NOT ", many))).containsExactly("1");
  }

  @Test
  void aLongChainOfAlternativesWorks() {
    String arms = repeat(1500, "(i = %1$d * 2 AND i %% 3 = %1$d %% 2)", " OR ");
    long expected = IntStream.range(0, 500).filter(k -> k * 2 % 3 == k % 2).count();
    assertThat(engine.rows("SELECT count(*) FROM n WHERE " + arms)).containsExactly("" + expected);
  }

  @Test
  void seventyTablesJoin() {
    String joins =
        IntStream.range(1, 70)
            .mapToObj(i -> " JOIN n t%d ON t%1$d.i = t%d.i".formatted(i, i / 2))
            .collect(Collectors.joining());
    assertThat(engine.rows("SELECT count(*) FROM n t0" + joins)).containsExactly("1000");
  }

  private static String repeat(int count, String pattern, String separator) {
    return IntStream.range(0, count)
        .mapToObj(pattern::formatted)
        .collect(Collectors.joining(separator));
  }
}
