package dev.stele.engine.exec.exchange;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.engine.exec.schedule.Unit;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.plan.fragment.Fragment;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.prune.Tablet;
import dev.stele.engine.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Divides a fragment's work at one snapshot, and finds who holds the data of each part. */
record Portions(Snapshot snapshot) {
  private static final long LEAST_UNIT_ROWS = 4L * Batch.MAX_ROWS;

  /** So many units for each worker let them finish at about the same time. */
  private static final int UNITS_PER_WORKER = 4;

  /** A tablet that has rows, and the scan that reads it. */
  private record Read(
      TableScan scan, TableState table, PartitionDescriptor partition, Tablet tablet) {
    List<SegmentRef> segments() {
      return table.segments(tablet.id());
    }

    long rows() {
      return segments().stream().mapToLong(SegmentRef::rowCount).sum();
    }
  }

  /**
   * Divides the work.
   *
   * @param tablets gives those that a scan must read
   * @param workers how many there are on all nodes together
   */
  List<Portion> of(Fragment fragment, Function<TableScan, List<Tablet>> tablets, int workers) {
    List<Read> streamed = reads(fragment.streamedScan(), tablets).toList();
    if (!fragment.isBucketed()) {
      long rows = streamed.stream().mapToLong(Read::rows).sum();
      long unitRows = Math.max(LEAST_UNIT_ROWS, rows / workers / UNITS_PER_WORKER);
      return streamed.stream().map(read -> portion(slices(read, unitRows), List.of(read))).toList();
    }
    Map<Integer, List<Read>> buckets = new TreeMap<>();
    for (TableScan scan : fragment.scans()) {
      reads(scan, tablets)
          .forEach(
              read ->
                  buckets
                      .computeIfAbsent(read.tablet().bucket(), _ -> new ArrayList<>())
                      .add(read));
    }
    if (fragment.keepsBlockOrder()) {
      // Every row then stems from a streamed one.
      buckets
          .keySet()
          .retainAll(
              streamed.stream().map(read -> read.tablet().bucket()).collect(Collectors.toSet()));
    }
    return buckets.entrySet().stream()
        .map(bucket -> portion(List.of(Unit.ofBucket(bucket.getKey())), bucket.getValue()))
        .toList();
  }

  /** The segments of the tablets that are left after a scan's own pruning. */
  Stream<SegmentRef> segments(TableScan scan) {
    return reads(scan, TableScan::tablets).flatMap(read -> read.segments().stream());
  }

  private Stream<Read> reads(TableScan scan, Function<TableScan, List<Tablet>> tablets) {
    TableState table = snapshot.table(scan.scan().table());
    Map<Long, PartitionDescriptor> partitions = new HashMap<>();
    table.descriptor().partitions().forEach(each -> partitions.put(each.id(), each));
    return tablets.apply(scan).stream()
        .filter(tablet -> table.tablet(tablet.id()).liveRows() > 0)
        .map(
            tablet ->
                new Read(
                    scan,
                    table,
                    Objects.requireNonNull(partitions.get(tablet.partitionId())),
                    tablet));
  }

  private static List<Unit> slices(Read read, long unitRows) {
    long first = read.scan().source().firstRowId(read.tablet().id());
    long rows = read.rows();
    long count = Math.ceilDiv(rows, unitRows);
    return LongStream.range(0, count)
        .mapToObj(
            i ->
                Unit.ofTablet(
                    read.tablet(), first + rows * i / count, first + rows * (i + 1) / count))
        .toList();
  }

  private Portion portion(List<Unit> units, List<Read> reads) {
    long rows = 0;
    Map<Long, Long> held = new TreeMap<>();
    for (Read read : reads) {
      for (SegmentRef segment : read.segments()) {
        rows += segment.rowCount();
        for (long node : snapshot.holders().sound(segment)) {
          held.merge(node, (long) segment.rowCount(), Long::sum);
        }
      }
    }
    Read first = reads.getFirst();
    List<Long> preferred =
        snapshot
            .cluster()
            .replicas(first.table().descriptor(), first.partition(), first.tablet().bucket());
    return new Portion(units, rows, held, preferred);
  }
}
