package dev.stele.engine.plan.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random predicates give the same rows with pruning and runtime filters on and off. */
class PruningPropertyTest {
  private static final int PREDICATES = Integer.getInteger("stele.predicates", 60);
  private static final int VALUES = 40;
  private static final int ROWS = 14_000;

  /**
   * A key type.
   *
   * @param value the text of the n-th value; they ascend, and exist a little beyond 0 to VALUES
   */
  record KeyType(String sql, IntFunction<String> value, boolean ranges, boolean lists) {
    String literal(int n) {
      return "CAST('" + value.apply(n) + "' AS " + sql + ")";
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  static Stream<KeyType> types() {
    BigInteger big = BigInteger.ONE.shiftLeft(61);
    LocalDate day = LocalDate.of(1969, 12, 10);
    return Stream.of(
        new KeyType("BOOLEAN", n -> n < VALUES / 2 ? "false" : "true", false, false),
        new KeyType("TINYINT", n -> Integer.toString(n - 20), true, true),
        new KeyType("SMALLINT", n -> Integer.toString(n * 700 - 9000), true, true),
        new KeyType("INT", n -> Integer.toString(n * 3 - 30), true, true),
        new KeyType("BIGINT", n -> Long.toString((n - 20) * (Long.MAX_VALUE / 25)), true, true),
        new KeyType(
            "LARGEINT", n -> big.multiply(BigInteger.valueOf(n - 15)).toString(), true, true),
        new KeyType("DECIMAL(9,2)", n -> (n - 20) + ".25", false, false),
        new KeyType(
            "DECIMAL(38,10)", n -> big.multiply(BigInteger.valueOf(n - 9)) + ".5", false, false),
        new KeyType("DATE", n -> day.plusDays(n).toString(), true, true),
        new KeyType("DATETIME", n -> day.plusDays(n) + " 23:59:59", true, true),
        new KeyType("DATETIME(6)", n -> "2024-02-29 10:00:00.%06d".formatted(n + 5), true, true),
        new KeyType("CHAR(8)", n -> "k%02d".formatted(n + 5), false, true),
        new KeyType("VARCHAR(400)", n -> "é".repeat(90) + "%02d".formatted(n + 5), false, true));
  }

  @ParameterizedTest
  @MethodSource("types")
  void pruningChangesNoResult(KeyType type) {
    Random random = new Random(type.sql().hashCode());
    try (TestEngine engine = new TestEngine()) {
      List<String> tables = createTables(engine, type, random);
      int pruned = 0;
      for (int i = 0; i < PREDICATES; i++) {
        String table = tables.get(i % tables.size());
        String where = predicate(type, random, 2);
        String query =
            i % 4 == 3
                ? "SELECT count(*), sum(id) FROM %s JOIN (SELECT a AS x, b AS y FROM small WHERE %s) s ON a = x%s"
                    .formatted(table, where, random.nextBoolean() ? " AND b = y" : "")
                : "SELECT count(*), sum(id) FROM " + table + " WHERE " + where;
        engine.execute("SET enable_pruning = false", "SET enable_runtime_filters = false");
        List<String> expected = engine.rows(query);
        String unpruned = blocksRead(engine, query);
        engine.execute("SET enable_pruning = true", "SET enable_runtime_filters = true");
        assertThat(engine.rows(query)).as(query).isEqualTo(expected);
        pruned += blocksRead(engine, query).equals(unpruned) ? 0 : 1;
      }
      assertThat(pruned).as("queries that skipped something").isGreaterThan(PREDICATES / 5);
    }
  }

  private static String blocksRead(TestEngine engine, String query) {
    return engine.rows("EXPLAIN ANALYZE " + query).stream()
        .filter(line -> line.contains("read:"))
        .collect(Collectors.joining());
  }

  private static List<String> createTables(TestEngine engine, KeyType type, Random random) {
    List<String> layouts = new ArrayList<>();
    layouts.add("DISTRIBUTED BY RANDOM BUCKETS 1");
    layouts.add("DISTRIBUTED BY HASH(a) BUCKETS 5");
    layouts.add("DISTRIBUTED BY HASH(b, a) BUCKETS 4");
    IntFunction<String> quoted = n -> '"' + type.value().apply(n) + '"';
    if (type.ranges()) {
      layouts.add(
          """
          PARTITION BY RANGE(a, b) (
            PARTITION p0 VALUES LESS THAN (%s), PARTITION p1 VALUES LESS THAN (%1$s, %s),
            PARTITION p2 VALUES LESS THAN (%s, %s), PARTITION p3 VALUES LESS THAN (%3$s, %s),
            PARTITION p4 VALUES LESS THAN (MAXVALUE))
          DISTRIBUTED BY HASH(b) BUCKETS 2"""
              .formatted(
                  quoted.apply(10),
                  quoted.apply(20),
                  quoted.apply(25),
                  quoted.apply(5),
                  quoted.apply(30)));
    }
    if (type.lists()) {
      List<String> partitions = new ArrayList<>(List.of("PARTITION none VALUES IN (NULL)"));
      for (int first = 0; first < 8; first++) {
        partitions.add(
            IntStream.iterate(first, n -> n < VALUES, n -> n + 8)
                .mapToObj(quoted)
                .collect(Collectors.joining(", ", "PARTITION p" + first + " VALUES IN (", ")")));
      }
      layouts.add(
          "PARTITION BY LIST(a) ("
              + String.join(", ", partitions)
              + ") DISTRIBUTED BY HASH(a) BUCKETS 2");
    }
    String columns = " (a %s, b %1$s, id INT) DUPLICATE KEY(a, b) ".formatted(type.sql());
    engine.execute(
        "CREATE TABLE small" + columns + layouts.getFirst(), insert("small", 30, type, random));
    List<String> tables = new ArrayList<>();
    for (String layout : layouts) {
      String table = "t" + tables.size();
      engine.execute(
          "CREATE TABLE " + table + columns + layout,
          tables.isEmpty()
              ? insert(table, ROWS, type, random)
              : "INSERT INTO " + table + " SELECT * FROM t0",
          insert(table, 3, type, random));
      tables.add(table);
    }
    return tables;
  }

  private static String insert(String table, int rows, KeyType type, Random random) {
    IntFunction<String> value = n -> n == VALUES ? "NULL" : "'" + type.value().apply(n) + "'";
    return IntStream.range(0, rows)
        .mapToObj(
            id ->
                "(%s, %s, %d)"
                    .formatted(
                        value.apply(random.nextInt(VALUES + 1)),
                        value.apply(random.nextInt(VALUES + 1)),
                        id))
        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
  }

  private static String predicate(KeyType type, Random random, int depth) {
    String column = random.nextInt(3) == 0 ? "b" : "a";
    return switch (random.nextInt(depth > 0 ? 14 : 8)) {
      case 0, 1 -> column + " = " + constant(type, random);
      case 2, 3 -> {
        String operator = List.of("<", "<=", ">", ">=", "<>", "<=>").get(random.nextInt(6));
        yield random.nextBoolean()
            ? column + " " + operator + " " + constant(type, random)
            : constant(type, random) + " " + operator + " " + column;
      }
      case 4 -> column + " BETWEEN " + constant(type, random) + " AND " + constant(type, random);
      case 5 -> column + " IN (" + constant(type, random) + ", " + constant(type, random) + ")";
      case 6 -> column + (random.nextBoolean() ? " IS NULL" : " IS NOT NULL");
      case 7 -> {
        String text = type.value().apply(random.nextInt(VALUES));
        yield type.sql().contains("CHAR")
            ? column + " LIKE '" + text.substring(0, text.length() - random.nextInt(2)) + "%'"
            : "a < b";
      }
      case 8, 9, 10 ->
          "("
              + predicate(type, random, depth - 1)
              + " AND "
              + predicate(type, random, depth - 1)
              + ")";
      case 11, 12 ->
          "("
              + predicate(type, random, depth - 1)
              + " OR "
              + predicate(type, random, depth - 1)
              + ")";
      default -> "NOT (" + predicate(type, random, depth - 1) + ")";
    };
  }

  /** Often a partition's boundary, and sometimes NULL or outside the data. */
  private static String constant(KeyType type, Random random) {
    if (random.nextInt(20) == 0) {
      return "NULL";
    }
    return type.literal(
        random.nextBoolean() ? 5 * random.nextInt(1, 7) : random.nextInt(-2, VALUES + 2));
  }
}
