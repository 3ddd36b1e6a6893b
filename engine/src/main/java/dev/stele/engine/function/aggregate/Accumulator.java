package dev.stele.engine.function.aggregate;

import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;

/** One running value for each group. */
interface Accumulator {
  void add(Groups groups, Vector values, Scratch scratch);

  /** Adds running values that another accumulator of this kind has {@link #read}. */
  default void merge(Groups groups, Vector partial, Scratch scratch) {
    add(groups, partial, scratch);
  }

  /** The running values of a batch of consecutive groups, which need not have had any input. */
  Vector read(int from, int count, Scratch scratch);

  long retainedBytes();
}
