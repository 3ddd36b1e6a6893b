package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.transform.Verdicts;

/** Counts one partition's bad rows over ten full batches' worth of rows, and then starts anew. */
final class ErrorWindow {
  private static final int BATCHES = 10;

  /** A share is taken of at least this many, so that an early bad row is not all of them. */
  private static final int LEAST_ROWS = 100;

  private final JobOptions options;
  private long rows;
  private long errors;

  ErrorWindow(JobOptions options) {
    this.options = options;
  }

  /** Fails if a batch would take the window past a limit. */
  void check(Verdicts batch) {
    long allRows = rows + batch.total() - batch.unselected();
    long allErrors = errors + batch.rejected();
    if (batch.rejected() > 0
        && (allErrors > options.mostErrors()
            || allErrors > options.mostErrorShare() * Math.max(allRows, LEAST_ROWS))) {
      throw new SteleException(
          ErrorCode.MALFORMED_INPUT,
          "%d of the last %d rows are bad, which is more than the job allows. %s"
              .formatted(allErrors, allRows, batch.listed().getLast().reason()));
    }
  }

  void add(Verdicts committed) {
    rows += committed.total() - committed.unselected();
    errors += committed.rejected();
    if (rows >= BATCHES * options.mostRows()) {
      rows = 0;
      errors = 0;
    }
  }
}
