package dev.stele.engine.exec.schedule;

/** A node of a running query. It belongs to one execution. */
public interface Operator {
  /**
   * Pushes every row of the scope to the sink, and returns when done. Within a bucketed fragment
   * this is called once for each bucket, from several workers at a time.
   *
   * @return false if the sink asked to stop
   */
  boolean run(Scope scope, Sink sink);

  /**
   * Does the work that all buckets of a fragment share, before any of them runs. An operator that
   * can be part of a fragment passes this on to its inputs.
   */
  default void prepareForBuckets(Scope scope) {}
}
