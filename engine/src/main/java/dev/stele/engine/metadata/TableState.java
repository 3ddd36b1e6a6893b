package dev.stele.engine.metadata;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import java.util.List;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/** A table's definition and contents at one moment. Successive states share what did not change. */
public final class TableState {
  private final TableDescriptor descriptor;
  private final long version;
  private final PMap<Long, PVector<SegmentRef>> tablets;

  private TableState(
      TableDescriptor descriptor, long version, PMap<Long, PVector<SegmentRef>> tablets) {
    this.descriptor = descriptor;
    this.version = version;
    this.tablets = tablets;
  }

  static TableState empty(TableDescriptor descriptor, long version) {
    return new TableState(descriptor, version, HashTreePMap.empty()).redefine(descriptor, version);
  }

  public TableDescriptor descriptor() {
    return descriptor;
  }

  /** The commit sequence of the last change to the table's definition or contents. */
  public long version() {
    return version;
  }

  /** A tablet's segments, oldest first. Iterate over the list rather than index it. */
  public List<SegmentRef> segments(long tabletId) {
    return tablets.getOrDefault(tabletId, TreePVector.empty());
  }

  /** The segments of every tablet. */
  public Stream<SegmentRef> segments() {
    return tablets.values().stream().flatMap(List::stream);
  }

  boolean hasTablet(long tabletId) {
    return tablets.containsKey(tabletId);
  }

  /** Keeps the segments of those tablets that the new definition still has. */
  TableState redefine(TableDescriptor newDescriptor, long newVersion) {
    PMap<Long, PVector<SegmentRef>> kept = HashTreePMap.empty();
    for (PartitionDescriptor partition : newDescriptor.partitions()) {
      for (Long tabletId : partition.tabletIds()) {
        kept = kept.plus(tabletId, tablets.getOrDefault(tabletId, TreePVector.empty()));
      }
    }
    return new TableState(newDescriptor, newVersion, kept);
  }

  TableState plus(List<SegmentRef> segments, long newVersion) {
    PMap<Long, PVector<SegmentRef>> grown = tablets;
    for (SegmentRef segment : segments) {
      long tabletId = segment.tabletId();
      grown = grown.plus(tabletId, grown.getOrDefault(tabletId, TreePVector.empty()).plus(segment));
    }
    return new TableState(descriptor, newVersion, grown);
  }
}
