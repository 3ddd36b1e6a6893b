package dev.stele.engine.metadata;

import java.util.stream.Stream;

/** The transactions that the log records as begun, and not yet as ended. */
public record OpenTransactions() {
  static final OpenTransactions EMPTY = new OpenTransactions();

  /** The segments that they have staged, whose files must stay. */
  public Stream<SegmentRef> segments() {
    return Stream.empty();
  }
}
