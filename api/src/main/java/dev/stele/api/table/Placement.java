package dev.stele.api.table;

import org.jspecify.annotations.Nullable;

/**
 * Where a partition's files belong.
 *
 * @param cooldownMillis the instant at which they move from SSD to HDD; null if they never do
 */
public record Placement(StorageMedium medium, @Nullable Long cooldownMillis) {
  public static final Placement DEFAULT = new Placement(StorageMedium.HDD, null);

  public StorageMedium mediumAt(long timeMillis) {
    return cooldownMillis != null && cooldownMillis <= timeMillis ? StorageMedium.HDD : medium;
  }
}
