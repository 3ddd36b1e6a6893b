package dev.stele.engine.source;

import org.jspecify.annotations.Nullable;

/** A split as one snapshot sees it: without the rows that have been deleted. Thread-safe. */
public interface LiveSplit {
  /** Every row that was written, deleted or not. */
  Split split();

  /** How many rows {@link #split} has. */
  long storedRows();

  long liveRows();

  boolean isDeleted(int block, int row);

  /** The live rows of a block; null if all of its rows are. */
  @Nullable LiveBlock block(int block);
}
