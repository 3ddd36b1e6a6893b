package dev.stele.api.scan;

import java.util.List;

/**
 * The parts that together give each of a plan's rows once. There are none if pruning shows that it
 * has no rows.
 *
 * @param buckets how many each partition that is left has; 0 if they differ, or none is left
 * @param skippedTablets how many of the table's tablets were pruned
 */
public record ScanLayout(List<ScanPart> parts, int buckets, int skippedTablets) {
  public ScanLayout {
    parts = List.copyOf(parts);
  }
}
