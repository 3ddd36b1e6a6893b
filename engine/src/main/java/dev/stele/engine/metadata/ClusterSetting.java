package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.Arrays;

/** What ADMIN SET FRONTEND CONFIG changes. Each is a whole number, and holds for every node. */
public enum ClusterSetting {
  LOST_AFTER(
      Cluster.LOST_AFTER,
      Math.toIntExact(Cluster.DEFAULT_LOST_AFTER.toSeconds()),
      "How long a backend may be silent before others take over its replicas"),
  MIN_LOAD_REPLICAS(
      Cluster.MIN_LOAD_REPLICAS,
      -1,
      "How many replicas a load must reach, if that is less than a majority; -1 for a majority");

  private final String key;
  private final int defaultValue;
  private final String description;

  ClusterSetting(String key, int defaultValue, String description) {
    this.key = key;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  /** Finds a setting by name, in any letter case, or fails with INVALID_SETTING. */
  public static ClusterSetting named(String name) {
    return Arrays.stream(values())
        .filter(each -> each.key.equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.INVALID_SETTING,
                    "Unknown frontend config '%s'. There are %s."
                        .formatted(name, Arrays.toString(values()))));
  }

  public int defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }

  public String valueIn(Cluster cluster) {
    return cluster.config().getOrDefault(key, Integer.toString(defaultValue));
  }

  /** Reads a number above zero, or the default. Fails with INVALID_SETTING for anything else. */
  public int parse(String text) {
    if (text.strip().matches("[+-]?\\d{1,9}")) {
      int value = Integer.parseInt(text.strip());
      if (value > 0 || value == defaultValue) {
        return value;
      }
    }
    throw new SteleException(
        ErrorCode.INVALID_SETTING,
        "%s must be a whole number from 1 to 999999999%s, not '%s'"
            .formatted(key, defaultValue > 0 ? "" : " or " + defaultValue, text));
  }

  /** The name that users type. */
  @Override
  public String toString() {
    return key;
  }
}
