package dev.stele.engine.storage.compaction;

import dev.stele.engine.storage.compaction.ModelTable.Column;
import dev.stele.engine.storage.compaction.ModelTable.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Draws a change, makes it to a model, and returns the SQL that makes it in one commit. */
final class RandomChanges {
  private static final int KEYS = 120;
  private static final int PARTITION_BOUND = 40;
  private static final int FIXED_COLUMNS = 4;
  private static final String PARTIAL = "SET enable_unique_key_partial_update = ";

  private final Random random;
  private int names;

  private record Condition(String sql, Predicate<Map<String, Object>> test) {}

  RandomChanges(Random random) {
    this.random = random;
  }

  String create(ModelTable table) {
    return """
        CREATE TABLE %s (%s %s) %s KEY(k) PARTITION BY RANGE(k) (
          PARTITION low VALUES LESS THAN (%d), PARTITION high VALUES LESS THAN MAXVALUE)
        DISTRIBUTED BY HASH(k) BUCKETS %d %s
        """
        .formatted(
            table.name(),
            table.columns.stream().map(Column::definition).collect(Collectors.joining(", ")),
            table.kind != Kind.AGGREGATE && random.nextBoolean()
                ? ", INDEX i (v) USING INVERTED"
                : "",
            table.isUnique() ? Kind.UNIQUE : table.kind,
            PARTITION_BOUND,
            random.nextInt(1, 4),
            table.kind == Kind.SEQUENCE ? "PROPERTIES ('function_column.sequence_col' = 'q')" : "");
  }

  List<String> next(ModelTable table) {
    int draw = random.nextInt(100);
    if (draw < 12) {
      return List.of(delete(table));
    }
    if (draw < 24 && table.isUnique()) {
      return List.of(update(table));
    }
    if (draw < 40 && table.isUnique()) {
      return List.of(
          PARTIAL + true, "INSERT INTO " + table.name() + rows(table, KEYS, true), PARTIAL + false);
    }
    if (draw >= 96) {
      return List.of(overwrite(table));
    }
    if (draw >= 88) {
      return List.of("ALTER TABLE " + table.name() + " " + alter(table));
    }
    return List.of("INSERT INTO " + table.name() + rows(table, KEYS, false));
  }

  private String rows(ModelTable table, int keys, boolean partial) {
    List<Column> given = new ArrayList<>(table.columns);
    if (table.kind != Kind.AGGREGATE && (partial || random.nextInt(4) == 0)) {
      given.subList(2, given.size()).removeIf(_ -> random.nextBoolean());
    }
    boolean signs = table.isUnique() && !partial && random.nextInt(3) == 0;
    // A few loads span several blocks, and repeat every key.
    int count = random.nextInt(100) == 0 ? 4500 : random.nextInt(1, 30);
    long epoch = names++;
    List<String> tuples = new ArrayList<>();
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      given.forEach(column -> row.put(column.name(), value(column)));
      row.put("k", (long) random.nextInt(keys));
      row.put("q", epoch + random.nextInt(40));
      if (signs) {
        row.put(ModelTable.DELETE_SIGN, (long) random.nextInt(2));
      }
      table.load(row, partial);
      tuples.add(row.values().stream().map(RandomChanges::sql).collect(Collectors.joining(",")));
    }
    return " (%s) VALUES (%s)"
        .formatted(String.join(",", row.keySet()), String.join("),(", tuples));
  }

  private String overwrite(ModelTable table) {
    boolean whole = random.nextBoolean();
    table.clear(key -> whole || key < PARTITION_BOUND);
    String target = table.name() + (whole ? "" : " PARTITION (low)");
    return random.nextInt(3) == 0
        ? "TRUNCATE TABLE " + target
        : "INSERT OVERWRITE TABLE " + target + rows(table, whole ? KEYS : PARTITION_BOUND, false);
  }

  private String update(ModelTable table) {
    Condition where = condition(table);
    long increment = random.nextInt(5);
    String text = "u" + names++;
    table.update(where.test(), increment, text);
    return "UPDATE %s SET v = v + %d, s = '%s' WHERE %s"
        .formatted(table.name(), increment, text, where.sql());
  }

  private String delete(ModelTable table) {
    Condition where = condition(table);
    table.delete(where.test());
    return "DELETE FROM " + table.name() + " WHERE " + where.sql();
  }

  private Condition condition(ModelTable table) {
    long n = random.nextInt(KEYS);
    return switch (random.nextInt(table.kind == Kind.AGGREGATE ? 3 : 4)) {
      case 0 -> new Condition("k = " + n, row -> row.get("k").equals(n));
      case 1 -> new Condition("k % 5 = " + n % 5, row -> (Long) row.get("k") % 5 == n % 5);
      case 2 ->
          new Condition(
              "k BETWEEN %d AND %d".formatted(n, n + 15),
              row -> (Long) row.get("k") >= n && (Long) row.get("k") <= n + 15);
      default -> new Condition("v = " + n % 10, row -> Long.valueOf(n % 10).equals(row.get("v")));
    };
  }

  private String alter(ModelTable table) {
    int added = table.columns.size() - FIXED_COLUMNS;
    if (added == 0 || (added < 3 && random.nextBoolean())) {
      String aggregation =
          table.kind != Kind.AGGREGATE ? "" : random.nextBoolean() ? "MAX" : "REPLACE";
      Long fallback = random.nextBoolean() ? null : Long.valueOf(random.nextInt(10));
      Column column = new Column("c" + names++, "SMALLINT", aggregation, fallback);
      table.add(column);
      return "ADD COLUMN " + column.definition();
    }
    Column old = table.columns.get(FIXED_COLUMNS + random.nextInt(added));
    int draw = random.nextInt(3);
    if (draw == 0) {
      table.columns.remove(old);
      return "DROP COLUMN " + old.name();
    }
    if (draw == 1) {
      String name = "c" + names++;
      table.replace(old, new Column(name, old.type(), old.aggregation(), old.fallback()));
      return "RENAME COLUMN " + old.name() + " " + name;
    }
    String type = old.type().equals("SMALLINT") ? "BIGINT" : "LARGEINT";
    Column wider = new Column(old.name(), type, old.aggregation(), old.fallback());
    table.replace(old, wider);
    return "MODIFY COLUMN " + wider.definition();
  }

  private Object value(Column column) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    return column.type().startsWith("VARCHAR")
        ? "s" + random.nextInt(50)
        : (Object) (long) random.nextInt(10);
  }

  private static String sql(Object value) {
    return value instanceof String text ? "'" + text + "'" : String.valueOf(value);
  }
}
