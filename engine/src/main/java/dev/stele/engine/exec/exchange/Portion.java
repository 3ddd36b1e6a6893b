package dev.stele.engine.exec.exchange;

import dev.stele.engine.exec.schedule.Unit;
import java.util.List;
import java.util.Map;

/**
 * Units that go to one node together: those of a tablet, or of a bucket.
 *
 * @param rows how many are stored in the tablets that it reads
 * @param heldRows by node, how many of those it holds
 * @param preferred the nodes on which it belongs, in order
 */
record Portion(List<Unit> units, long rows, Map<Long, Long> heldRows, List<Long> preferred) {
  Portion withUnits(List<Unit> left) {
    return new Portion(left, rows, heldRows, preferred);
  }

  long heldBy(long node) {
    return heldRows.getOrDefault(node, 0L);
  }
}
