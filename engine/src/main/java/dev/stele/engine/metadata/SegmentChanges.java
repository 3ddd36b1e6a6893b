package dev.stele.engine.metadata;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares snapshots, looking only at the tables and tablets that they do not share. */
final class SegmentChanges {
  private SegmentChanges() {}

  /** The segments that {@code before} has, in a table or the recycle bin, and {@code after} not. */
  static List<SegmentRef> lost(Snapshot before, Snapshot after) {
    List<TableState> oldTables = before.allTables().toList();
    List<TableState> newTables = after.allTables().toList();
    List<TabletState> oldTablets = tablets(unshared(oldTables, newTables));
    List<TabletState> newTablets = tablets(unshared(newTables, oldTables));
    Set<SegmentRef> kept = segments(unshared(newTablets, oldTablets)).collect(Collectors.toSet());
    return segments(unshared(oldTablets, newTablets)).filter(ref -> !kept.contains(ref)).toList();
  }

  private static <T> Stream<T> unshared(List<T> these, List<T> others) {
    Set<T> shared = Collections.newSetFromMap(new IdentityHashMap<>());
    shared.addAll(others);
    return these.stream().filter(each -> !shared.contains(each));
  }

  private static List<TabletState> tablets(Stream<TableState> tables) {
    return tables.flatMap(TableState::tablets).toList();
  }

  private static Stream<SegmentRef> segments(Stream<TabletState> tablets) {
    return tablets.flatMap(tablet -> tablet.refs().stream());
  }
}
