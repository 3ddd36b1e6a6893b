package dev.stele.engine.function.scalar;

import dev.stele.engine.vector.Vector;

/** Computes one call for a batch of rows. It belongs to one thread. */
@FunctionalInterface
public interface Kernel {
  /** Never fails for a row that {@link Arguments#nulls} marks. */
  Vector apply(Arguments in);

  /** Whether the kernel has taken in every argument after the first, which were literals. */
  default boolean readsOnlyFirstArgument() {
    return false;
  }
}
