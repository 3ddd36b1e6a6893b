package dev.stele.api.table;

import java.util.Map;

/**
 * An index on one column. Segments that were written before it was defined lack it.
 *
 * @param id never reused within the table; an index's kind, column and properties never change
 * @param name empty for a Bloom filter, which the table's properties define
 * @param properties as they were written, with keys in lower case
 */
public record IndexDescriptor(
    int id, String name, Kind kind, int columnId, Map<String, String> properties, String comment) {
  /** The structure of an index. */
  public enum Kind {
    BLOOM,
    INVERTED
  }

  public IndexDescriptor {
    properties = Map.copyOf(properties);
  }
}
