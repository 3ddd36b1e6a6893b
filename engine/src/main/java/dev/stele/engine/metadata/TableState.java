package dev.stele.engine.metadata;

import static java.util.stream.Collectors.groupingBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePVector;

/** A table's definition and contents at one moment. Successive states share what did not change. */
public final class TableState {
  private final TableDescriptor descriptor;
  private final long version;
  private final PMap<Long, TabletState> tablets;
  private final TableStatistics statistics;

  /** The form in which a table is saved. */
  record Stored(
      TableDescriptor descriptor, long version, List<Tablet> tablets, TableStatistics statistics) {
    record Tablet(long id, long rowsVersion, List<SegmentState> segments) {}

    TableState restore() {
      PMap<Long, TabletState> states = HashTreePMap.empty();
      for (Tablet tablet : tablets) {
        TabletState state = new TabletState(tablet.rowsVersion, TreePVector.from(tablet.segments));
        states = states.plus(tablet.id, state);
      }
      return new TableState(descriptor, version, states, statistics);
    }
  }

  private TableState(
      TableDescriptor descriptor,
      long version,
      PMap<Long, TabletState> tablets,
      TableStatistics statistics) {
    this.statistics = statistics;
    this.descriptor = descriptor;
    this.version = version;
    this.tablets = tablets;
  }

  static TableState empty(TableDescriptor descriptor, long version) {
    return new TableState(descriptor, version, HashTreePMap.empty(), TableStatistics.NONE)
        .redefine(descriptor, version);
  }

  public TableDescriptor descriptor() {
    return descriptor;
  }

  /** The commit sequence of the last change to the table's definition or contents. */
  public long version() {
    return version;
  }

  public TableStatistics statistics() {
    return statistics;
  }

  public boolean hasTablet(long tabletId) {
    return tablets.containsKey(tabletId);
  }

  /** A tablet, which is empty if the table does not have it. */
  public TabletState tablet(long tabletId) {
    return tablets.getOrDefault(tabletId, TabletState.EMPTY);
  }

  /** A tablet's segments, oldest first. */
  public List<SegmentRef> segments(long tabletId) {
    return tablet(tabletId).refs();
  }

  public Stream<TabletState> tablets() {
    return tablets.values().stream();
  }

  /** The segments of every tablet. */
  public Stream<SegmentRef> segments() {
    return tablets.values().stream()
        .flatMap(tablet -> tablet.segments().stream())
        .map(SegmentState::ref);
  }

  /** Fails with CONFLICT unless what a change relies on still holds. */
  public void check(RowChange.Basis basis) {
    for (long tabletId : basis.tabletIds()) {
      if (existing(tabletId).rowsVersion() > basis.version()) {
        throw TabletState.conflict();
      }
    }
  }

  Stored stored() {
    List<Stored.Tablet> stored =
        tablets.entrySet().stream()
            .map(
                entry ->
                    new Stored.Tablet(
                        entry.getKey(),
                        entry.getValue().rowsVersion(),
                        entry.getValue().segments()))
            .toList();
    return new Stored(descriptor, version, stored, statistics);
  }

  /** Keeps the segments of those tablets that the new definition still has. */
  TableState redefine(TableDescriptor newDescriptor, long newVersion) {
    PMap<Long, TabletState> kept = HashTreePMap.empty();
    for (PartitionDescriptor partition : newDescriptor.partitions()) {
      for (Long tabletId : partition.tabletIds()) {
        kept = kept.plus(tabletId, tablet(tabletId));
      }
    }
    long dropped = liveRows(tablets.minusAll(kept.keySet()));
    return new TableState(newDescriptor, newVersion, kept, statistics.after(dropped));
  }

  /** As {@link TableStatistics#with}. */
  TableState analyzed(Map<Integer, ColumnAnalysis> analyses, long newVersion) {
    return new TableState(descriptor, newVersion, tablets, statistics.with(analyses));
  }

  /** Adds another state's tablets, whose rows count as new, for a new definition to keep. */
  TableState withTabletsOf(TableState other, long newVersion) {
    Map<Long, TabletState> added = new HashMap<>(other.tablets);
    added.replaceAll((_, tablet) -> tablet.changedAt(newVersion));
    return new TableState(
        descriptor, newVersion, tablets.plusAll(added), statistics.after(liveRows(added)));
  }

  /** The same version with more segments, but for those whose tablets have gone. */
  TableState plusUnsealed(List<SegmentRef> segments) {
    List<SegmentRef> placed = segments.stream().filter(it -> hasTablet(it.tabletId())).toList();
    return placed.isEmpty() ? this : apply(RowChange.adding(placed), version);
  }

  /** The table after a change. Fails with CONFLICT if the change no longer applies. */
  TableState apply(RowChange change, long newVersion) {
    check(change.basis());
    Map<Long, TabletState> changed = new HashMap<>();
    for (RowChange.Deletion deletion : change.deleted()) {
      long id = deletion.segment().tabletId();
      changed.put(id, changed.getOrDefault(id, existing(id)).minus(deletion));
    }
    Map<Long, List<RowChange.Removal>> removed =
        change.removed().stream().collect(groupingBy(removal -> removal.segment().tabletId()));
    Map<Long, List<SegmentState>> added =
        change.added().stream().collect(groupingBy(segment -> segment.ref().tabletId()));
    Set<Long> ids = new HashSet<>(removed.keySet());
    ids.addAll(added.keySet());
    for (Long id : ids) {
      TabletState tablet = changed.getOrDefault(id, existing(id));
      changed.put(
          id,
          tablet.replace(removed.getOrDefault(id, List.of()), added.getOrDefault(id, List.of())));
    }
    if (!change.keepsRows()) {
      changed.replaceAll((_, tablet) -> tablet.changedAt(newVersion));
    }
    return new TableState(
        descriptor, newVersion, tablets.plusAll(changed), statistics.after(change.changedRows()));
  }

  /** A tablet that a change counts on. Fails with CONFLICT if the table no longer has it. */
  public TabletState existing(long tabletId) {
    TabletState tablet = tablets.get(tabletId);
    if (tablet == null) {
      throw partitionGone(descriptor);
    }
    return tablet;
  }

  static SteleException partitionGone(TableDescriptor table) {
    return new SteleException(
        ErrorCode.CONFLICT,
        "A partition of %s was dropped or truncated in the meantime. Nothing was changed."
            .formatted(table.name()));
  }

  private static long liveRows(Map<Long, TabletState> some) {
    return some.values().stream().mapToLong(TabletState::liveRows).sum();
  }
}
