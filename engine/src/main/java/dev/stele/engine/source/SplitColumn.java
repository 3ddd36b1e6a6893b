package dev.stele.engine.source;

import dev.stele.engine.vector.Page;

/** One column of a {@link Split}. Thread-safe. */
public interface SplitColumn {
  ZoneMap zoneMap();

  ZoneMap zoneMap(int block);

  /** Reads a block, or finds it in a cache. Fails with CORRUPT_DATA rather than misread it. */
  Page page(int block);
}
