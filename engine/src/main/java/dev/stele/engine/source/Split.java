package dev.stele.engine.source;

import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.RangeBound;
import java.util.Optional;

/** Immutable rows in blocks of at most one batch each, such as a segment. Thread-safe. */
public interface Split {
  /** The blocks from {@code from}, included, to {@code to}, excluded. */
  record BlockRange(int from, int to) {}

  int blockCount();

  int rowCount(int block);

  SplitColumn column(int columnId);

  /** The blocks that may hold a row whose sort key lies between the bounds, both included. */
  BlockRange blocksBetween(RangeBound lower, RangeBound upper);

  /** What the split holds for one of its table's indexes; nothing if it was written without it. */
  default Optional<SplitIndex> index(IndexDescriptor index) {
    return Optional.empty();
  }
}
