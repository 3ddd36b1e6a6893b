package dev.stele.engine.load.route;

import dev.stele.api.table.BucketHash;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Finds the tablet of each row. Thread-safe. */
final class Router {
  /** Multiplying by this steps through the range of hashes evenly. */
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final TableDescriptor table;
  private final PartitionLookup partitions;

  /** By partition and bucket. */
  private final long[][] tabletIds;

  private final AtomicLong randomRows = new AtomicLong(ThreadLocalRandom.current().nextLong());

  Router(TableDescriptor table) {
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
    long[] hashes = table.distribution().isRandom() ? spread(batch) : hash(batch);
    long[] ids = batch.scratch().longs();
    for (int row = 0; row < size; row++) {
      long[] buckets = tabletIds[partitionOfRow[row]];
      ids[row] = buckets[BucketHash.bucket(hashes[row], buckets.length)];
    }
    return LongVector.of(size, ids, null);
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
    long block = randomRows.getAndAdd(batch.size()) / Batch.MAX_ROWS;
    long[] hashes = batch.scratch().longs();
    Arrays.fill(hashes, 0, batch.size(), block * GOLDEN_RATIO);
    return hashes;
  }
}
