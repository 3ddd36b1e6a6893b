package dev.stele.engine.expression;

import dev.stele.engine.vector.Batch;
import org.jspecify.annotations.Nullable;

/** The rows of a batch that are still undecided, as the terms of an AND, OR or CASE take turns. */
final class Remaining {
  private final Batch whole;
  private int[] positions = Batch.allRows();
  private int count;
  private @Nullable Batch batch;
  private int @Nullable [] buffer;

  Remaining(Batch whole) {
    this.whole = whole;
    this.count = whole.size();
    this.batch = whole;
  }

  int count() {
    return count;
  }

  /** Where the rows are in the whole batch. */
  int[] positions() {
    return positions;
  }

  /** The rows as a batch, which is not to be used after {@link #keep}. */
  Batch batch() {
    if (batch == null) {
      batch = whole.filter(positions, count);
    }
    return batch;
  }

  /** An array for the next list of rows. Two take turns, however many terms there are. */
  int[] buffer() {
    if (buffer == null) {
      buffer = whole.scratch().ints();
    }
    return buffer;
  }

  /** Narrows to these rows of {@link #batch}, which were written to {@link #buffer}. */
  void keep(int[] rows, int kept) {
    if (kept == count) {
      return;
    }
    buffer = null;
    if (count < whole.size()) {
      for (int i = 0; i < kept; i++) {
        rows[i] = positions[rows[i]];
      }
      buffer = positions;
    }
    positions = rows;
    count = kept;
    batch = null;
  }
}
