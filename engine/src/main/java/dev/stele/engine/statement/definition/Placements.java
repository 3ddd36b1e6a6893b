package dev.stele.engine.statement.definition;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.Placement;
import dev.stele.api.table.StorageMedium;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.CalendarValues;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and writes the properties that make a {@link Placement}. */
public final class Placements {
  static final String MEDIUM = "storage_medium";
  static final String COOLDOWN = "storage_cooldown_time";

  private Placements() {}

  /** The placement of a partition after its own properties, of which the others are checked too. */
  public static Placement ofPartition(
      Placement before, Map<String, String> properties, Occasion occasion) {
    for (String key : properties.keySet()) {
      if (!key.equals(MEDIUM) && !key.equals(COOLDOWN) && !ReplicaProperties.OWN.contains(key)) {
        TableProperties.checkInert(key, occasion);
      }
    }
    return change(before, properties, ReplicaProperties.OWN, occasion.zone());
  }

  /** An instant as a DATETIME in a zone. */
  public static Literal localTime(@Nullable Long millis, ZoneId zone) {
    DataType type = DataType.datetime(0);
    return millis == null
        ? Literal.nullOf(type)
        : CalendarValues.literal(
            LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone).withNano(0), type);
  }

  /** A new medium cancels the old cooldown time. */
  static Placement change(
      Placement before, Map<String, String> properties, List<String> replicaKeys, ZoneId zone) {
    int replicas = ReplicaProperties.count(properties, replicaKeys).orElse(before.replicas());
    String medium = properties.get(MEDIUM);
    Placement after =
        medium == null
            ? before.withReplicas(replicas)
            : new Placement(medium(MEDIUM, medium), null, replicas);
    String cooldown = properties.get(COOLDOWN);
    if (cooldown == null) {
      return after;
    }
    long millis = PropertyValues.time(COOLDOWN, cooldown).atZone(zone).toInstant().toEpochMilli();
    if (after.medium() == null) {
      throw TableDefinition.invalid(
          "Property '%s' needs \"%s\" = \"SSD\" beside it".formatted(COOLDOWN, MEDIUM));
    }
    return after.medium() == StorageMedium.SSD
        ? new Placement(after.medium(), millis, replicas)
        : after;
  }

  static StorageMedium medium(String key, String value) {
    return PropertyValues.choice(key, value, List.of(StorageMedium.values()));
  }

  /** The medium and the cooldown time. */
  static Map<String, String> properties(Placement placement, ZoneId zone) {
    Map<String, String> properties = new TreeMap<>();
    if (placement.medium() != null) {
      properties.put(MEDIUM, placement.medium().name());
    }
    if (placement.cooldownMillis() != null) {
      properties.put(COOLDOWN, localTime(placement.cooldownMillis(), zone).text());
    }
    return properties;
  }
}
