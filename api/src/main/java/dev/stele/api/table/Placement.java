package dev.stele.api.table;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition's files belong.
 *
 * @param medium null if none was declared, and any data folder will do
 * @param cooldownMillis the instant at which they move from SSD to HDD; null if they never do
 * @param replicas on how many backends each tablet is kept
 */
public record Placement(
    @Nullable StorageMedium medium, @Nullable Long cooldownMillis, int replicas) {
  public static final Placement DEFAULT = new Placement(null, null, 1);

  public Placement withMedium(@Nullable StorageMedium newMedium, @Nullable Long newCooldown) {
    return new Placement(newMedium, newCooldown, replicas);
  }

  public Placement withReplicas(int count) {
    return new Placement(medium, cooldownMillis, count);
  }

  public Optional<StorageMedium> mediumAt(long timeMillis) {
    boolean cooled = cooldownMillis != null && cooldownMillis <= timeMillis;
    return Optional.ofNullable(cooled ? StorageMedium.HDD : medium);
  }
}
