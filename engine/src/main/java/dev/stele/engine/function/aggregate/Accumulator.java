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

  /** Readies this many groups for reading, whether or not they have had any input. */
  void cover(int groups);

  /** The running values of consecutive groups, covered since the last input. Thread-safe. */
  Vector read(int from, int count, Scratch scratch);

  long retainedBytes();
}
