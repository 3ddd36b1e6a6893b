package dev.stele.engine.exec.hash;

import dev.stele.engine.vector.Batch;

/** Finds keys among those that were numbered. For use by one thread. */
@FunctionalInterface
public interface KeyLookup {
  /**
   * Writes the rows whose key is present, in ascending order, and the number of each one's key.
   *
   * @return how many rows that is
   */
  int find(Batch keys, int[] rows, int[] ids);
}
