package dev.stele.history;

import java.util.BitSet;
import java.util.Map;

/**
 * A query of a whole table that succeeded.
 *
 * @param seen the ids of the table's loads of which it had any row
 * @param odd by batch, the tallies that are not that of exactly one load of the table
 */
record Read(
    Table table,
    String via,
    long start,
    long end,
    BitSet seen,
    Map<Long, Tally> odd,
    Tally shared) {

  @Override
  public String toString() {
    return "the read of %s through %s from %s to %s"
        .formatted(table.name(), via, Journal.time(start), Journal.time(end));
  }
}
