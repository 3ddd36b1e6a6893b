package dev.stele.trino.read;

import dev.stele.api.table.BucketHash;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Tells Trino the bucket of a split, and of any other rows that must meet that split's. */
public final class SteleNodePartitioningProvider implements ConnectorNodePartitioningProvider {
  /** The {@link BucketHash} of a value that is not NULL. */
  private interface Hasher {
    long hash(Block block, int position);
  }

  @Override
  public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorPartitioningHandle partitioning) {
    return Optional.of(
        ConnectorBucketNodeMap.createBucketNodeMap(((BucketPartitioning) partitioning).buckets()));
  }

  @Override
  public ToIntFunction<ConnectorSplit> getSplitBucketFunction(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorPartitioningHandle partitioning,
      int bucketCount) {
    return split -> ((SteleSplit) split).part().bucket();
  }

  @Override
  public BucketFunction getBucketFunction(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorPartitioningHandle partitioning,
      List<Type> types,
      int bucketCount) {
    Hasher[] hashers =
        types.stream().map(SteleNodePartitioningProvider::hasher).toArray(Hasher[]::new);
    return (page, position) -> {
      long hash = 0;
      for (int i = 0; i < hashers.length; i++) {
        Block block = page.getBlock(i);
        hash =
            BucketHash.combine(
                hash,
                block.isNull(position) ? BucketHash.OF_NULL : hashers[i].hash(block, position));
      }
      return BucketHash.bucket(hash, bucketCount);
    };
  }

  private static Hasher hasher(Type type) {
    return switch (type) {
      case BooleanType _ -> (block, at) -> BucketHash.ofLong(type.getBoolean(block, at) ? 1 : 0);
      case RealType real -> (block, at) -> BucketHash.ofDouble(real.getFloat(block, at));
      case DoubleType _ -> (block, at) -> BucketHash.ofDouble(type.getDouble(block, at));
      case VarcharType _ ->
          (block, at) -> {
            Slice text = type.getSlice(block, at);
            return BucketHash.ofBytes(text.byteArray(), text.byteArrayOffset(), text.length());
          };
      case DecimalType decimal when !decimal.isShort() ->
          (block, at) -> {
            Int128 value = (Int128) type.getObject(block, at);
            return BucketHash.ofInt128(value.getHigh(), value.getLow());
          };
      default -> (block, at) -> BucketHash.ofLong(type.getLong(block, at));
    };
  }
}
