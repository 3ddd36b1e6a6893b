package dev.stele.engine.metadata;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tablet as a bucket of a partition, which is what decides where its replicas belong. */
public record TabletPlace(TableDescriptor table, PartitionDescriptor partition, int bucket) {
  /** Every tablet of a table. */
  public static Stream<TabletPlace> all(TableDescriptor table) {
    return table.partitions().stream()
        .flatMap(
            partition ->
                IntStream.range(0, partition.tabletIds().size())
                    .mapToObj(bucket -> new TabletPlace(table, partition, bucket)));
  }

  /** By id, the tablets of these segments. Fails with CONFLICT if the table lacks one. */
  public static Map<Long, TabletPlace> of(TableDescriptor table, Collection<SegmentRef> segments) {
    NavigableSet<Long> wanted = new TreeSet<>();
    segments.forEach(segment -> wanted.add(segment.tabletId()));
    Map<Long, TabletPlace> places = new HashMap<>();
    // Loads mostly go to the last partitions, and a partition's tablets have consecutive ids.
    for (PartitionDescriptor partition : table.partitions().reversed()) {
      if (places.size() == wanted.size()) {
        break;
      }
      List<Long> ids = partition.tabletIds();
      for (long id : wanted.subSet(ids.getFirst(), true, ids.getLast(), true)) {
        places.put(id, new TabletPlace(table, partition, (int) (id - ids.getFirst())));
      }
    }
    if (places.size() < wanted.size()) {
      throw TableState.partitionGone(table);
    }
    return places;
  }

  public long id() {
    return partition.tabletIds().get(bucket);
  }

  /** The backends on which the tablet belongs, in order of preference. */
  public List<Long> replicas(Cluster cluster) {
    return cluster.replicas(table, partition, bucket);
  }

  /**
   * How many backends must have a new segment before it commits: the load quorum, and enough that a
   * compaction takes no row from a majority of the replicas to fewer, nor from few to fewer still.
   *
   * @param replacedCopies the most holders that any input of a compaction has; 0 for a load
   */
  public int quorum(Cluster cluster, int replacedCopies) {
    int majority = partition.placement().replicas() / 2 + 1;
    return Math.max(cluster.loadQuorum(table, partition), Math.min(majority, replacedCopies));
  }

  /** The tablet's name in messages. */
  @Override
  public String toString() {
    return "tablet %d (bucket %d of partition %s of %s)"
        .formatted(id(), bucket, partition.name(), table.name());
  }
}
