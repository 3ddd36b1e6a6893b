package dev.stele.engine.sql.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tables t0 to t3, with the same column names and random types, layouts and rows. Only t0 may be
 * large, and each has a unique id.
 */
final class RandomTables {
  static final int COUNT = 4;
  static final List<Term> COLUMNS =
      List.of(
          new Term("id", Kind.INTEGER),
          new Term("i", Kind.INTEGER),
          new Term("j", Kind.INTEGER),
          new Term("p", Kind.DECIMAL),
          new Term("w", Kind.WIDE),
          new Term("s", Kind.TEXT),
          new Term("d", Kind.DATE),
          new Term("t", Kind.TIME),
          new Term("b", Kind.BOOLEAN),
          new Term("f", Kind.FLOATING));

  final List<String> forStele = new ArrayList<>();
  final List<String> forDuckDb = new ArrayList<>();
  private final Dice dice;

  RandomTables(Dice dice, int rowsInFirst) {
    this.dice = dice;
    String colocated = distribution();
    for (int table = 0; table < COUNT; table++) {
      create(
          "t" + table,
          dice.oneIn(3) ? distribution() : colocated,
          table == 0 ? rowsInFirst : dice.oneIn(12) ? 0 : 4 + dice.below(14));
    }
  }

  private void create(String table, String distribution, int rows) {
    List<Term> columns = new ArrayList<>(COLUMNS);
    columns.addFirst(columns.remove(dice.below(COLUMNS.size() - 1)));
    List<String> definitions = new ArrayList<>();
    List<Integer> nullOdds = new ArrayList<>();
    for (Term column : columns) {
      boolean id = column.sql().equals("id");
      boolean notNull = id || dice.oneIn(5);
      definitions.add(
          column.sql()
              + " "
              + (id ? "INT" : column.kind().type(dice))
              + (notNull ? " NOT NULL" : ""));
      nullOdds.add(notNull ? 0 : dice.pick(List.of(2, 5, 5, 1000)));
    }
    String create = "CREATE TABLE " + table + " (" + String.join(", ", definitions) + ")";
    forStele.add(
        create
            + " DUPLICATE KEY("
            + columns.getFirst().sql()
            + ")"
            + partitioning()
            + distribution);
    forDuckDb.add(
        create.replace("LARGEINT", "HUGEINT").replaceAll("DATETIME(\\(6\\))?", "TIMESTAMP"));
    for (int first = 0; first < rows; ) {
      int end = dice.oneIn(2) ? rows : first + 1 + dice.below(rows - first);
      List<String> values =
          IntStream.range(first, end).mapToObj(id -> row(id, columns, nullOdds)).toList();
      String insert = "INSERT INTO " + table + " VALUES " + String.join(", ", values);
      forStele.add(insert);
      forDuckDb.add(insert);
      first = end;
    }
  }

  private String row(int id, List<Term> columns, List<Integer> nullOdds) {
    List<String> values = new ArrayList<>();
    for (Term column : columns) {
      int odds = nullOdds.get(values.size());
      String value = column.sql().equals("id") ? Integer.toString(id) : column.kind().value(dice);
      values.add(odds > 0 && dice.oneIn(odds) ? "NULL" : value);
    }
    return "(" + String.join(", ", values) + ")";
  }

  private String distribution() {
    String key =
        dice.pick("id", "i", "i", "i", "j", "i, j", "p", "w", "s", "d", "t", "b", "s, i", "");
    return " DISTRIBUTED BY "
        + (key.isEmpty() ? "RANDOM" : "HASH(" + key + ")")
        + " BUCKETS "
        + dice.pick("1", "3", "4");
  }

  private String partitioning() {
    return switch (dice.below(6)) {
      case 0 -> range("i", "'1'", "'3'");
      case 1 -> range("d", "'2024-01-31'", "'2024-03-01'");
      case 2 -> range("j, t", "'1', '2024-02-01 00:00:00'", "'3'");
      case 3 ->
          " PARTITION BY LIST(i) (PARTITION p0 VALUES IN ('-1', '2', '5'),"
              + " PARTITION p1 VALUES IN ('0', NULL), PARTITION p2 VALUES IN ('1', '3'))";
      default -> "";
    };
  }

  private static String range(String columns, String first, String second) {
    return " PARTITION BY RANGE(%s) (PARTITION p0 VALUES LESS THAN (%s), PARTITION p1 VALUES LESS THAN (%s), PARTITION p2 VALUES LESS THAN (MAXVALUE))"
        .formatted(columns, first, second);
  }
}
