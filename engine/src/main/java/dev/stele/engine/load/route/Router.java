package dev.stele.engine.load.route;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.BucketHash;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Finds the tablet of each row. Thread-safe. */
public final class Router {
  /** Multiplying by this steps through the range of hashes evenly. */
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final TableDescriptor table;
  private final PartitionLookup partitions;
  private final @Nullable Set<Long> partitionIds;
  private final boolean singleTablet;

  /** By partition and bucket. */
  private final long[][] tabletIds;

  private final AtomicLong randomRows = new AtomicLong(ThreadLocalRandom.current().nextLong());

  /**
   * A router for one load.
   *
   * @param partitionIds the only partitions that rows may belong to; null for any
   * @param singleTablet whether to keep the rows of a randomly distributed partition together
   */
  public Router(TableDescriptor table, @Nullable List<Long> partitionIds, boolean singleTablet) {
    if (singleTablet && !table.distribution().isRandom()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "load_to_single_tablet needs a table that is DISTRIBUTED BY RANDOM, but %s is hashed."
              .formatted(table.name()));
    }
    this.partitionIds = partitionIds == null ? null : Set.copyOf(partitionIds);
    this.singleTablet = singleTablet;
    this.table = table;
    this.partitions = new PartitionLookup(table);
    this.tabletIds =
        table.partitions().stream()
            .map(partition -> partition.tabletIds().stream().mapToLong(id -> id).toArray())
            .toArray(long[][]::new);
  }

  /** The id of each row's tablet, in scratch space. */
  LongVector tablets(Batch batch) {
    int size = batch.size();
    int[] partitionOfRow = partitions.partitions(batch);
    if (partitionIds != null) {
      requireAmong(partitionIds, partitionOfRow, size);
    }
    long[] hashes = table.distribution().isRandom() ? spread(batch) : hash(batch);
    long[] ids = batch.scratch().longs();
    for (int row = 0; row < size; row++) {
      long[] buckets = tabletIds[partitionOfRow[row]];
      ids[row] = buckets[BucketHash.bucket(hashes[row], buckets.length)];
    }
    return LongVector.of(size, ids, null);
  }

  /** The same tablet id for each row, in scratch space. */
  static LongVector allTo(long tabletId, Batch batch) {
    long[] ids = batch.scratch().longs();
    Arrays.fill(ids, 0, batch.size(), tabletId);
    return new LongVector(batch.size(), ids, null, tabletId, tabletId);
  }

  private void requireAmong(Set<Long> allowed, int[] partitionOfRow, int size) {
    BitSet checked = new BitSet();
    for (int row = 0; row < size; row++) {
      if (!checked.get(partitionOfRow[row])) {
        checked.set(partitionOfRow[row]);
        PartitionDescriptor partition = table.partitions().get(partitionOfRow[row]);
        if (!allowed.contains(partition.id())) {
          throw new NoPartitionException(
              "The row belongs in partition %s of %s, which is not among those that were named"
                  .formatted(partition.name(), table.name()),
              row);
        }
      }
    }
  }

  private long[] hash(Batch batch) {
    List<Vector> columns =
        table.distribution().columnIds().stream()
            .map(id -> batch.column(table.positionOf(id)))
            .toList();
    return VectorHash.ofRows(columns, batch.scratch());
  }

  /** Keeps about a block of rows together, so that a small load makes one segment. */
  private long[] spread(Batch batch) {
    long block = randomRows.getAndAdd(singleTablet ? 0 : batch.size()) / Batch.MAX_ROWS;
    long[] hashes = batch.scratch().longs();
    Arrays.fill(hashes, 0, batch.size(), block * GOLDEN_RATIO);
    return hashes;
  }
}
