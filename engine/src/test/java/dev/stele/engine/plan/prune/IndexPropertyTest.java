package dev.stele.engine.plan.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import dev.stele.engine.plan.prune.PruningPropertyTest.KeyType;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random predicates give the same rows with indexes on and off. Each table has segments from before
 * its indexes, under other settings and with them, deleted rows, and a column that was added.
 */
class IndexPropertyTest {
  private static final int PREDICATES = Integer.getInteger("stele.predicates", 30);
  private static final int VALUES = 40;
  private static final int SIDE = 100;
  private static final List<String> COMPARISONS =
      List.of("=", "=", "<", "<=", ">", ">=", "<=>", "!=");
  private static final List<String> WORDS =
      List.of("the", "Not", "disk", "Disk", "full", "a.b", "b", "x1", "Éa", "数据", "数据库", "据", "-");

  private final TestEngine db = new TestEngine();
  private Random random;

  @BeforeEach
  void createNumbers() {
    db.execute(
        "CREATE TABLE n (i INT) DISTRIBUTED BY RANDOM BUCKETS 1",
        "INSERT INTO n VALUES " + list(SIDE, i -> "(" + i + ")"));
  }

  @AfterEach
  void close() {
    db.close();
  }

  @ParameterizedTest
  @MethodSource("dev.stele.engine.plan.prune.PruningPropertyTest#types")
  void valueIndexesChangeNoResult(KeyType type) {
    random = new Random(type.sql().hashCode());
    fill(
        type.sql(),
        type::literal,
        "PROPERTIES ('ignore_above' = '3')",
        "PROPERTIES ('ignore_above' = '300')");
    compare(() -> comparison(type));
    for (String column : List.of("a", "b")) {
      compare(
          "SELECT count(*), sum(id) FROM t JOIN v ON %s = x AND i IN (7, 21)".formatted(column));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'parser' = 'english'",
        "'parser' = 'unicode', 'lower_case' = 'false'",
        "'parser' = 'chinese', 'stopwords' = 'none'"
      })
  void wordIndexesChangeNoResult(String properties) {
    random = new Random(properties.hashCode());
    fill(
        "STRING",
        _ -> "'" + words(6) + "'",
        "PROPERTIES ('parser' = 'english', 'lower_case' = 'false')",
        "PROPERTIES (" + properties + ")");
    // Text that differs in every row is indexed without a dictionary.
    db.execute("INSERT INTO t SELECT id, concat(a, ' ', id), b, concat(id, ' ', a) FROM t");
    compare(
        () ->
            "%s %s '%s%s'"
                .formatted(
                    pick(List.of("a", "a", "c")),
                    pick(List.of("MATCH_ANY", "MATCH_ALL", "MATCH_PHRASE")),
                    words(3),
                    pick(List.of("", "", "", " ~1", " ~2+"))));
  }

  /** Columns a and c get inverted indexes, and b a Bloom filter. */
  private void fill(String type, IntFunction<String> value, String earlier, String properties) {
    db.execute(
        "CREATE TABLE v (i INT, x %s) DISTRIBUTED BY RANDOM BUCKETS 1".formatted(type),
        "INSERT INTO v VALUES (-1, NULL), "
            + list(VALUES, i -> "(" + i + ", " + value.apply(i) + ")"),
        "CREATE TABLE t (id INT, a %s, b %1$s) DUPLICATE KEY (id) DISTRIBUTED BY RANDOM BUCKETS 1"
            .formatted(type),
        insert(2000, ""),
        "CREATE INDEX ia ON t (a) USING INVERTED " + earlier,
        insert(2000, ""),
        "DROP INDEX ia ON t",
        "CREATE INDEX ia ON t (a) USING INVERTED " + properties,
        "ALTER TABLE t SET ('bloom_filter_columns' = 'b')",
        insert(SIDE * SIDE, ""),
        "ALTER TABLE t ADD COLUMN c " + type,
        "CREATE INDEX ic ON t (c) USING INVERTED " + properties,
        insert(SIDE * SIDE, ", q.x"),
        "DELETE FROM t WHERE id % 7 = 0 AND id > 5000");
  }

  /** Most rows have the least, the greatest or a middle value, so zone maps rule out little. */
  private String insert(int rows, String third) {
    Supplier<String> skewed =
        () ->
            "if(id %% 97 = %d, (id * %d) %% %d - 1, id %% 3 * %d)"
                .formatted(
                    random.nextInt(97), 1 + random.nextInt(VALUES), VALUES + 1, VALUES / 2 - 1);
    return """
        INSERT INTO t SELECT id, p.x, q.x%s
        FROM (SELECT id, %s AS j, %s AS k FROM (SELECT l.i * %d + r.i AS id FROM n l, n r) ids) s
        JOIN v p ON p.i = j JOIN v q ON q.i = k WHERE id < %d"""
        .formatted(third, skewed.get(), skewed.get(), SIDE, rows);
  }

  private void compare(Supplier<String> test) {
    boolean narrowed = false;
    for (int i = 0; i < PREDICATES; i++) {
      String query = "SELECT count(*), sum(id), count(a) FROM t WHERE " + predicate(test, i % 3);
      compare(query);
      narrowed =
          narrowed
              || db.rows("EXPLAIN ANALYZE " + query).stream()
                  .anyMatch(line -> line.matches(".*segments=[1-9].* rows=[1-9].*"));
    }
    assertThat(narrowed).as("an index removed rows").isTrue();
  }

  private void compare(String query) {
    db.execute("SET enable_indexes = false");
    List<String> expected = db.rows(query);
    db.execute("SET enable_indexes = true");
    assertThat(db.rows(query)).as(query).isEqualTo(expected);
  }

  private String predicate(Supplier<String> test, int depth) {
    if (depth == 0) {
      return test.get();
    }
    String left = "(" + predicate(test, depth - 1) + ")";
    return switch (random.nextInt(6)) {
      case 0 -> "NOT " + left;
      case 1 -> left + pick(List.of(" AND id % 2 = 0", " AND id > 4500", " OR id = 5"));
      case 2, 3 -> left + " AND (" + predicate(test, depth - 1) + ")";
      default -> left + " OR (" + predicate(test, depth - 1) + ")";
    };
  }

  private String comparison(KeyType type) {
    String column = pick(List.of("a", "a", "b", "c"));
    int n = random.nextInt(VALUES + 2) - 1;
    return switch (random.nextInt(6)) {
      case 0 -> column + pick(List.of(" IS NULL", " IS NULL", " IS NOT NULL", " <=> NULL"));
      case 1 -> column + " IN (NULL, " + list(3, _ -> type.literal(random.nextInt(VALUES))) + ")";
      case 2 -> column + " BETWEEN " + type.literal(n) + " AND " + type.literal(n + 2);
      default -> column + " " + pick(COMPARISONS) + " " + type.literal(n);
    };
  }

  private String words(int most) {
    return IntStream.rangeClosed(0, random.nextInt(most))
        .mapToObj(_ -> pick(WORDS))
        .collect(Collectors.joining(" "));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
  }
}
