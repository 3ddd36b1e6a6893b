package dev.stele.engine.exec;

import dev.stele.api.expression.Variable;
import dev.stele.engine.vector.BatchStream;
import java.util.List;

/** An optimized query over one snapshot. It may be run any number of times, also at once. */
public interface Query {
  List<Variable> outputs();

  /** Starts the query. It runs ahead of the reader by a few batches, and then waits. */
  BatchStream open();

  /** The part of a tablet-local query's result that comes from some tablets, read on this node. */
  BatchStream open(List<Long> tabletIds);

  /**
   * The part of a tablet-local query's result that comes from one tablet, in physical order. One
   * worker of this node reads it.
   *
   * @param position 0 for the start, or else what a stream of this tablet and snapshot gave
   */
  default ResumableStream open(long tabletId, long position) {
    return open(List.of(tabletId), position, Long.MAX_VALUE);
  }

  /** The same for several tablets, given in order of row id, and up to before a position. */
  ResumableStream open(List<Long> tabletIds, long from, long to);

  /**
   * If each row of the result comes from one tablet and their order does not matter, the tablets
   * left after pruning; otherwise none.
   */
  List<Long> localTablets();

  /** The plan, as lines of text. */
  List<String> explain();

  /** Runs the query, and returns the plan with each operator's rows and time. */
  List<String> explainAnalyze();
}
