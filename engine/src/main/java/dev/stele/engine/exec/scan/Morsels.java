package dev.stele.engine.exec.scan;

import dev.stele.engine.plan.prune.Constraints;
import dev.stele.engine.plan.prune.KeyRange;
import dev.stele.engine.plan.prune.ValueSet;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.SplitColumn;
import dev.stele.engine.source.ZoneMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Cuts splits into small pieces of work, and rules out blocks by zone maps and indexes. */
final class Morsels {
  private static final int BLOCKS_PER_MORSEL = 4;

  /**
   * A few consecutive blocks of a split.
   *
   * @param candidates null if no index was used; otherwise each of the blocks has some
   */
  record Morsel(Split split, int from, int to, @Nullable Candidates candidates) {
    private static final BitSet NONE = new BitSet();

    /** By position, the predicates that need no test here. */
    BitSet settled() {
      return candidates == null ? NONE : candidates.settled();
    }
  }

  /** The values that one filter allows in one column. */
  private record ZoneCheck(int columnId, ValueSet allowed, LongAdder removedBlocks) {}

  private final List<ZoneCheck> checks = new ArrayList<>();
  private final List<Morsel> morsels = new ArrayList<>();
  private final IndexFilters indexes;
  private Constraints required = Constraints.NONE;

  Morsels(IndexFilters indexes) {
    this.indexes = indexes;
  }

  /** Skips blocks in which no row can satisfy the constraints. */
  void require(Constraints constraints, LongAdder removedBlocks) {
    required = required.and(constraints);
    constraints
        .byColumnId()
        .forEach(
            (columnId, allowed) -> checks.add(new ZoneCheck(columnId, allowed, removedBlocks)));
  }

  /** Everything that has been required. */
  Constraints constraints() {
    return required;
  }

  /** Adds those of some blocks of a split that may hold keys in a range. */
  void add(Split split, Split.BlockRange blocks, KeyRange keys, LongAdder removedBlocks) {
    int count = blocks.to() - blocks.from();
    for (ZoneCheck check : checks) {
      if (!check.allowed().overlaps(split.column(check.columnId()).zoneMap())) {
        check.removedBlocks().add(count);
        return;
      }
    }
    Split.BlockRange keyed = split.blocksBetween(keys.lower(), keys.upper());
    Split.BlockRange range =
        new Split.BlockRange(
            Math.max(keyed.from(), blocks.from()), Math.min(keyed.to(), blocks.to()));
    removedBlocks.add(count - Math.max(0, range.to() - range.from()));
    Candidates candidates = range.from() < range.to() ? indexes.search(split, range) : null;
    if (candidates != null) {
      addBlocksWith(candidates, split, range.to());
      return;
    }
    for (int from = range.from(); from < range.to(); from += BLOCKS_PER_MORSEL) {
      morsels.add(new Morsel(split, from, Math.min(range.to(), from + BLOCKS_PER_MORSEL), null));
    }
  }

  /** Puts first those that may have the first rows, after which most others can be passed over. */
  void orderFor(Cutoff cutoff) {
    Comparator<ZoneMap> order = cutoff.mostPromisingFirst();
    IdentityHashMap<Morsel, ZoneMap> best = new IdentityHashMap<>();
    for (Morsel morsel : morsels) {
      SplitColumn column = morsel.split().column(cutoff.columnId());
      for (int block = morsel.from(); block < morsel.to(); block++) {
        best.merge(morsel, column.zoneMap(block), BinaryOperator.minBy(order));
      }
    }
    morsels.sort(Comparator.comparing(best::get, order));
  }

  /** Forgets the morsels, and keeps what has been required. */
  void clear() {
    morsels.clear();
  }

  int size() {
    return morsels.size();
  }

  Morsel get(int index) {
    return morsels.get(index);
  }

  boolean mayMatch(Split split, int block) {
    for (ZoneCheck check : checks) {
      SplitColumn column = split.column(check.columnId());
      if (!check.allowed().overlaps(column.zoneMap(block))) {
        check.removedBlocks().increment();
        return false;
      }
    }
    return true;
  }

  private void addBlocksWith(Candidates candidates, Split split, int end) {
    for (int from = candidates.nextBlock(0); from < end; ) {
      int to = from + 1;
      while (to - from < BLOCKS_PER_MORSEL && candidates.nextBlock(to) == to) {
        to++;
      }
      morsels.add(new Morsel(split, from, to, candidates));
      from = candidates.nextBlock(to);
    }
  }
}
