package dev.stele.engine.statement.lookup;

import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a lookup found. Their pages are in memory, so reading them never waits. */
public final class FoundRows {
  private final List<ResultColumn> columns;
  private final List<Run> runs;

  /** Some rows of one block. */
  static final class Run {
    private final List<Page> pages;
    private final int[] rows;
    private final int count;

    Run(List<Page> pages, int[] rows, int count) {
      this.pages = pages;
      this.rows = rows;
      this.count = count;
    }

    Batch batch() {
      return Batch.gathering(pages, rows, count, Scratch.forRows(count));
    }
  }

  FoundRows(List<ResultColumn> columns, List<Run> runs) {
    this.columns = columns;
    this.runs = runs;
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  public int rowCount() {
    int count = 0;
    for (Run run : runs) {
      count += run.count;
    }
    return count;
  }

  public BatchStream open() {
    Iterator<Run> remaining = runs.iterator();
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        return remaining.hasNext() ? remaining.next().batch() : null;
      }

      @Override
      public void close() {}
    };
  }
}
