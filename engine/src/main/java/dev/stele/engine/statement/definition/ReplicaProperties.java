package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.engine.metadata.ReplicaRules;
import dev.stele.engine.sql.parse.ddl.Alteration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the properties that count replicas. Each has two spellings, {@code replication_num} and
 * {@code replication_allocation}. {@link ReplicaRules} checks the counts against the cluster.
 */
public final class ReplicaProperties {
  static final String NUM = "replication_num";
  static final String ALLOCATION = "replication_allocation";

  /** The count of a partition or, set on a table, of all that it has and will have. */
  static final List<String> OWN = List.of(NUM, ALLOCATION);

  /** Those, and the count of only the partitions that a table will have. */
  static final List<String> OF_TABLE =
      List.of(NUM, ALLOCATION, "default." + NUM, "default." + ALLOCATION);

  /** The spelling in which the count of dynamic partitions is stored. */
  static final String DYNAMIC_NUM = ReplicaRules.DYNAMIC_REPLICAS;

  static final List<String> DYNAMIC = List.of(DYNAMIC_NUM, "dynamic_partition." + ALLOCATION);

  private static final int MAX_REPLICAS = Short.MAX_VALUE;
  private static final String TAG = "tag.location.default";
  private static final Pattern SHARE = Pattern.compile("\\s*(tag\\.[^:\\s]+)\\s*:\\s*(\\d+)\\s*");

  private ReplicaProperties() {}

  /** Whether these clauses change the count of the partitions that a table already has. */
  public static boolean concernAllPartitions(List<Alteration> alterations) {
    return alterations.stream()
        .anyMatch(
            each ->
                each instanceof Alteration.SetProperties(Map<String, String> properties)
                    && count(properties, OWN).isPresent());
  }

  /** A count as the value of {@code replication_allocation}. */
  public static String allocation(int replicas) {
    return TAG + ": " + replicas;
  }

  /** The count that these keys give, on which all that are present must agree. */
  static OptionalInt count(Map<String, String> properties, List<String> keys) {
    List<String> given = keys.stream().filter(properties::containsKey).toList();
    int[] counts =
        given.stream()
            .mapToInt(key -> count(key, properties.getOrDefault(key, "")))
            .distinct()
            .toArray();
    if (counts.length > 1) {
      throw invalid("The properties " + given + " ask for different numbers of replicas");
    }
    return counts.length == 0 ? OptionalInt.empty() : OptionalInt.of(counts[0]);
  }

  private static int count(String key, String value) {
    return PropertyValues.integer(
        key, key.endsWith(NUM) ? value : allocated(key, value), 1, MAX_REPLICAS);
  }

  private static String allocated(String key, String value) {
    String count = null;
    for (String text : value.split(",", -1)) {
      Matcher share = SHARE.matcher(text);
      if (share.matches() && !share.group(1).equals(TAG)) {
        throw invalid(
            "Property '%s' names the tag '%s', but every backend has the tag '%s'"
                .formatted(key, share.group(1), TAG));
      }
      if (!share.matches() || count != null) {
        throw PropertyValues.wrong(key, value, "like '" + allocation(3) + "'");
      }
      count = share.group(2);
    }
    return String.valueOf(count);
  }
}
