package dev.stele.history;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One client's wish to add some rows, with all its retries.
 *
 * @param id counts from 1, in the order in which loads start
 * @param size how many rows it has of its own
 */
public record Load(int id, Table table, String label, int size, long start) {
  /** The batch whose keys every load writes, with its id as the amount. */
  public static final long SHARED = 0;

  static final int SHARED_ROWS = 6;

  /** What the client was told in the end. */
  public enum Outcome {
    ACKNOWLEDGED,
    REFUSED,
    UNKNOWN
  }

  /** A row of a {@link Table}. */
  public record Row(long batch, long item, long amount) {}

  /** Its own rows and the shared ones. No two have the same key. */
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (int item = 0; item < size; item++) {
      rows.add(new Row(id, item, (long) id + item));
    }
    for (int item = 0; item < SHARED_ROWS; item++) {
      rows.add(new Row(SHARED, item, id));
    }
    return rows;
  }

  /** The statement that loads its rows under its label. */
  public String insert() {
    return "INSERT INTO %s WITH LABEL %s (batch, item, amount) VALUES "
            .formatted(table.qualifiedName(), label)
        + rows().stream()
            .map(row -> "(%d, %d, %d)".formatted(row.batch, row.item, row.amount))
            .collect(Collectors.joining(", "));
  }

  /** That of its own rows. */
  public Tally tally() {
    return new Tally(size, (long) size * id + size * (size - 1L) / 2, id, id + size - 1L);
  }

  @Override
  public String toString() {
    return "load %d ('%s' into %s)".formatted(id, label, table.name());
  }
}
