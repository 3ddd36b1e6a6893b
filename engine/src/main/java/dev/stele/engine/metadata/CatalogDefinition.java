package dev.stele.engine.metadata;

import java.util.Map;
import java.util.SortedMap;

/**
 * An external catalog, as CREATE CATALOG gave it.
 *
 * @param generation the sequence of the snapshot that last created, altered or refreshed it
 * @param properties with their secrets, which only {@link #shown} may pass on to a user or a log
 */
public record CatalogDefinition(
    String name, long generation, Map<String, String> properties, String comment) {
  public CatalogDefinition {
    properties = Map.copyOf(properties);
  }

  public SortedMap<String, String> shown() {
    return SecretProperties.shown(properties);
  }

  @Override
  public String toString() {
    return name + shown();
  }
}
