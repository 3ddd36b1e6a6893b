package dev.stele.api.table;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition's files belong.
 *
 * @param medium null if none was declared, and any data folder will do
 * @param cooldownMillis the instant at which they move from SSD to HDD; null if they never do
 */
public record Placement(@Nullable StorageMedium medium, @Nullable Long cooldownMillis) {
  public static final Placement DEFAULT = new Placement(null, null);

  public Optional<StorageMedium> mediumAt(long timeMillis) {
    boolean cooled = cooldownMillis != null && cooldownMillis <= timeMillis;
    return Optional.ofNullable(cooled ? StorageMedium.HDD : medium);
  }
}
