package dev.stele.engine.exec.scan;

import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Sort;
import dev.stele.engine.source.ZoneMap;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a top-N tells the scan beneath it: the first sort key of a row that is already as far down
 * as the limit. No block whose every row comes after that is needed. Thread-safe.
 */
public final class Cutoff {
  private final int columnId;
  private final Sort.Key key;
  private volatile @Nullable Literal last;

  /** For a key that is this column of the scanned table. */
  public Cutoff(int columnId, Sort.Key key) {
    this.columnId = columnId;
    this.key = key;
  }

  /** Takes the key of the last of as many rows as the limit. */
  public synchronized void offer(Literal value) {
    Literal known = last;
    if (known == null || compare(value, known) < 0) {
      last = value;
    }
  }

  int columnId() {
    return columnId;
  }

  boolean excludes(ZoneMap zone) {
    Literal known = last;
    Literal best = known == null ? null : bestOf(zone);
    return known != null && best != null && compare(best, known) > 0;
  }

  /** Puts first the zones that may have the first rows. */
  Comparator<ZoneMap> mostPromisingFirst() {
    return Comparator.comparing(this::bestOf, Comparator.nullsFirst(this::compare));
  }

  /** No row of the zone comes before this; null if that is unknown. */
  private @Nullable Literal bestOf(ZoneMap zone) {
    if (!zone.hasValue() || (zone.hasNull() && key.nullsFirst())) {
      return Literal.nullOf(key.variable().type());
    }
    return key.descending() ? zone.max() : zone.min();
  }

  private int compare(Literal left, Literal right) {
    boolean reversed = (left.isNull() || right.isNull()) ? !key.nullsFirst() : key.descending();
    return reversed ? right.compareTo(left) : left.compareTo(right);
  }
}
