package dev.stele.engine.storage.compaction;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What a table should hold, kept in the plainest way: a list of rows, changed one at a time. */
final class ModelTable {
  static final String DELETE_SIGN = "__DORIS_DELETE_SIGN__";

  enum Kind {
    DUPLICATE,
    AGGREGATE,
    UNIQUE,
    /** Unique, with the sequence column q. */
    SEQUENCE
  }

  /** A column whose values are Longs, or Strings if its type is text. */
  record Column(String name, String type, String aggregation, Long fallback) {
    String definition() {
      return "%s %s %s %s"
          .formatted(name, type, aggregation, fallback == null ? "" : "DEFAULT '" + fallback + "'");
    }
  }

  final Kind kind;
  final List<Column> columns = new ArrayList<>();
  private final List<Map<String, Object>> rows = new ArrayList<>();

  /** By key, the sequence value at which it was deleted. */
  private final Map<Object, Long> tombstones = new HashMap<>();

  ModelTable(Kind kind) {
    this.kind = kind;
    boolean aggregate = kind == Kind.AGGREGATE;
    columns.add(new Column("k", "INT", "", null));
    columns.add(new Column("q", "BIGINT", aggregate ? "SUM" : "", null));
    columns.add(new Column("v", "INT", aggregate ? "MIN" : "", 7L));
    columns.add(new Column("s", "VARCHAR(20)", aggregate ? "REPLACE_IF_NOT_NULL" : "", null));
  }

  String name() {
    return "t_" + kind;
  }

  boolean isUnique() {
    return kind == Kind.UNIQUE || kind == Kind.SEQUENCE;
  }

  /** Each row's values with "|" between them, sorted. */
  List<String> contents() {
    return rows.stream()
        .map(
            row ->
                columns.stream()
                    .map(column -> Objects.toString(row.get(column.name()), "NULL"))
                    .collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  /**
   * Takes a row that has values for some columns. A partial one keeps the others' stored values.
   */
  void load(Map<String, Object> given, boolean partial) {
    Object key = given.get("k");
    Map<String, Object> old =
        kind == Kind.DUPLICATE
            ? null
            : rows.stream().filter(row -> row.get("k").equals(key)).findAny().orElse(null);
    if (kind == Kind.SEQUENCE) {
      Long guard = old != null ? (Long) old.get("q") : tombstones.get(key);
      if (guard != null && (Long) given.get("q") < guard) {
        return;
      }
      tombstones.remove(key);
    }
    if (old != null) {
      rows.remove(old);
    }
    if (Long.valueOf(1).equals(given.get(DELETE_SIGN))) {
      tombstones.put(key, (Long) given.get("q"));
      return;
    }
    Map<String, Object> row = new HashMap<>();
    for (Column column : columns) {
      Object stored = old == null ? null : old.get(column.name());
      Object value =
          given.getOrDefault(column.name(), partial && old != null ? stored : column.fallback());
      row.put(column.name(), combine(column.aggregation(), stored, value));
    }
    rows.add(row);
  }

  void update(Predicate<Map<String, Object>> where, long increment, String text) {
    for (Map<String, Object> row : rows.stream().filter(where).toList()) {
      row.computeIfPresent("v", (_, value) -> (Long) value + increment);
      row.put("s", text);
    }
  }

  void delete(Predicate<Map<String, Object>> where) {
    rows.removeIf(where);
  }

  /** Forgets all about some keys, as replacing their partition does. */
  void clear(Predicate<Long> keys) {
    rows.removeIf(row -> keys.test((Long) row.get("k")));
    tombstones.keySet().removeIf(key -> keys.test((Long) key));
  }

  void add(Column column) {
    columns.add(column);
    rows.forEach(row -> row.put(column.name(), column.fallback()));
  }

  void replace(Column before, Column after) {
    columns.set(columns.indexOf(before), after);
    rows.forEach(row -> row.put(after.name(), row.get(before.name())));
  }

  private static Object combine(String aggregation, Object stored, Object value) {
    if (aggregation.isEmpty() || aggregation.equals("REPLACE") || stored == null) {
      return value;
    }
    return value == null
        ? stored
        : switch (aggregation) {
          case "SUM" -> (Long) stored + (Long) value;
          case "MIN" -> Math.min((Long) stored, (Long) value);
          case "MAX" -> Math.max((Long) stored, (Long) value);
          default -> value;
        };
  }
}
