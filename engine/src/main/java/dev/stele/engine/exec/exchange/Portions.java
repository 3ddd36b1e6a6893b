package dev.stele.engine.exec.exchange;

import dev.stele.api.table.BucketHash;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.engine.exec.schedule.Unit;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.plan.fragment.Fragment;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.prune.Tablet;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.external.ExternalFile;
import dev.stele.engine.source.external.ExternalSource;
import dev.stele.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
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
    if (fragment.streamedScan().source() instanceof ExternalSource external) {
      return ofFiles(external, tablets.apply(fragment.streamedScan()), workers);
    }
    List<Read> streamed = reads(fragment.streamedScan(), tablets).toList();
    if (!fragment.isBucketed()) {
      long rows = streamed.stream().mapToLong(Read::rows).sum();
      long unitRows = unitRows(rows, workers);
      return streamed.stream()
          .map(
              read ->
                  portion(
                      slices(read.scan().source(), read.tablet(), read.rows(), unitRows),
                      List.of(read)))
          .toList();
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
    return scan.isExternal()
        ? Stream.empty()
        : reads(scan, TableScan::tablets).flatMap(read -> read.segments().stream());
  }

  private Stream<Read> reads(TableScan scan, Function<TableScan, List<Tablet>> tablets) {
    TableState table = snapshot.queried(scan.source().descriptor().name());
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

  /**
   * Any backend can read a file. Each file prefers them in an order of its own, so that it keeps
   * going to the one that has it cached. Its row count may be a guess, so its last unit is open.
   */
  private List<Portion> ofFiles(ExternalSource table, List<Tablet> files, int workers) {
    long total = files.stream().mapToLong(file -> table.file(file.id()).estimatedRows()).sum();
    List<Long> backends = snapshot.cluster().backends().stream().map(Node::id).toList();
    List<Portion> portions = new ArrayList<>();
    for (Tablet tablet : files) {
      ExternalFile file = table.file(tablet.id());
      long rows = Math.max(1, file.estimatedRows());
      List<Unit> units = new ArrayList<>(slices(table, tablet, rows, unitRows(total, workers)));
      units.add(Unit.ofTablet(tablet, units.removeLast().from(), Long.MAX_VALUE));
      long seed = BucketHash.ofLong(file.identity().hashCode());
      List<Long> preferred =
          backends.stream()
              .sorted(Comparator.comparingLong(node -> BucketHash.ofLong(seed + node)))
              .toList();
      portions.add(
          new Portion(
              units,
              rows,
              preferred.stream().collect(Collectors.toMap(node -> node, _ -> rows)),
              preferred));
    }
    return portions;
  }

  private static long unitRows(long rows, int workers) {
    return Math.max(LEAST_UNIT_ROWS, rows / workers / UNITS_PER_WORKER);
  }

  private static List<Unit> slices(TableSource table, Tablet tablet, long rows, long unitRows) {
    long first = table.firstRowId(tablet.id());
    long count = Math.ceilDiv(rows, unitRows);
    return LongStream.range(0, count)
        .mapToObj(
            i -> Unit.ofTablet(tablet, first + rows * i / count, first + rows * (i + 1) / count))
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
