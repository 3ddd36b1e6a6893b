package dev.stele.engine.load.route;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.BucketHash;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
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
  private final @Nullable Set<Long> partitionIds;
  private final boolean singleTablet;

  private final @Nullable Creator creator;
  private volatile Layout layout;

  private final AtomicLong randomRows = new AtomicLong(ThreadLocalRandom.current().nextLong());

  /** Creates partitions during a load. */
  public interface Creator {
    /** All of the table's partitions, once each of these keys has one. */
    List<PartitionDescriptor> cover(Collection<List<Literal>> keys);
  }

  /** The partitions that the load knows of. */
  private static final class Layout {
    final List<PartitionDescriptor> partitions;
    final PartitionLookup lookup;

    /** By partition and bucket. */
    final long[][] tabletIds;

    Layout(TableDescriptor table) {
      partitions = table.partitions();
      lookup = new PartitionLookup(table);
      tabletIds =
          partitions.stream()
              .map(partition -> partition.tabletIds().stream().mapToLong(id -> id).toArray())
              .toArray(long[][]::new);
    }
  }

  /**
   * A router for one load.
   *
   * @param partitionIds the only partitions that rows may belong to; null for any
   * @param singleTablet whether to keep the rows of a randomly distributed partition together
   * @param creator null if a row that has no partition is an error
   */
  public Router(
      TableDescriptor table,
      @Nullable List<Long> partitionIds,
      boolean singleTablet,
      @Nullable Creator creator) {
    if (singleTablet && !table.distribution().isRandom()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "load_to_single_tablet needs a table that is DISTRIBUTED BY RANDOM, but %s is hashed."
              .formatted(table.name()));
    }
    this.partitionIds = partitionIds == null ? null : Set.copyOf(partitionIds);
    this.singleTablet = singleTablet;
    this.table = table;
    this.creator = creator;
    this.layout = new Layout(table);
  }

  /** The id of each row's tablet, in scratch space. */
  LongVector tablets(Batch batch) {
    int size = batch.size();
    Layout known = layout;
    int[] partitionOfRow;
    try {
      partitionOfRow = known.lookup.partitions(batch);
    } catch (NoPartitionException e) {
      if (creator == null) {
        throw e;
      }
      known = grow(creator, batch);
      partitionOfRow = known.lookup.partitions(batch);
    }
    long[][] tabletIds = known.tabletIds;
    if (partitionIds != null) {
      requireAmong(partitionIds, known, partitionOfRow, size);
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

  /** The load keeps its own columns, whatever an ALTER has made of the table's since it began. */
  private synchronized Layout grow(Creator creator, Batch batch) {
    // The answer may lack a partition that was dropped meanwhile, so every key is asked for.
    layout = new Layout(table.withPartitions(creator.cover(layout.lookup.keys(batch))));
    return layout;
  }

  private void requireAmong(Set<Long> allowed, Layout known, int[] partitionOfRow, int size) {
    BitSet checked = new BitSet();
    for (int row = 0; row < size; row++) {
      if (!checked.get(partitionOfRow[row])) {
        checked.set(partitionOfRow[row]);
        PartitionDescriptor partition = known.partitions.get(partitionOfRow[row]);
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
