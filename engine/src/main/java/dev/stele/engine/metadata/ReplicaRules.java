package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What must hold between a table's replica counts, its load quorum and the cluster's backends. The
 * state machine checks it, so statements that race on different nodes cannot break it together.
 */
public final class ReplicaRules {
  /** The table property that sets the count of new dynamic partitions. */
  public static final String DYNAMIC_REPLICAS = "dynamic_partition.replication_num";

  private static final int USUAL_REPLICAS = 3;

  private ReplicaRules() {}

  /** The count of a table that asks for none. */
  public static int usualReplicas(Cluster cluster) {
    return Math.clamp(backends(cluster), 1, USUAL_REPLICAS);
  }

  /**
   * Checks a new or changed definition. A count that the table already used may stay above the
   * number of backends, so that the loss of one stops neither other changes nor new partitions.
   */
  static void check(@Nullable TableDescriptor before, TableDescriptor after, Cluster cluster) {
    NavigableSet<Integer> counts = counts(after);
    checkQuorum(after);
    counts.removeAll(before == null ? Set.of() : counts(before));
    int backends = backends(cluster);
    if (!counts.isEmpty() && counts.last() > backends) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          "%s cannot have %s: each needs its own backend, and the cluster has %s."
                  .formatted(
                      after.name(), plural(counts.last(), "replica"), plural(backends, "backend"))
              + " Ask for fewer, or add a backend with --join.");
    }
  }

  /** Fails if a load into some partition could never reach the table's own quorum. */
  static void checkQuorum(TableDescriptor table) {
    int fewest = counts(table).first();
    String least = table.properties().get(Cluster.MIN_LOAD_REPLICAS);
    if (least != null && Integer.parseInt(least) > fewest) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          "%s is %s, so nothing in %s can have only %s. Lower it, or ask for more replicas."
              .formatted(
                  Cluster.MIN_LOAD_REPLICAS, least, table.name(), plural(fewest, "replica")));
    }
  }

  /** Fails unless every table, even one in the recycle bin, has room on the cluster's backends. */
  static void checkRoom(Snapshot snapshot, Cluster cluster) {
    int backends = backends(cluster);
    for (TableState state : snapshot.allTables().toList()) {
      TableDescriptor table = state.descriptor();
      int needed = counts(table).last();
      if (needed > backends) {
        boolean dropped = snapshot.findTable(table.name()).filter(state::equals).isEmpty();
        throw new SteleException(
            ErrorCode.INVALID_STATEMENT,
            "Only %s would remain, but %s%s has %s. Add a backend, or %s first."
                .formatted(
                    plural(backends, "backend"),
                    table.name(),
                    dropped ? " in the recycle bin" : "",
                    plural(needed, "replica"),
                    dropped ? "erase it" : "lower its replication_num"));
      }
    }
  }

  /** Those that are staying. One that is lost still counts, since it may come back. */
  private static int backends(Cluster cluster) {
    return (int)
        cluster.backends().stream()
            .filter(node -> node.state() != Node.State.DECOMMISSIONING)
            .count();
  }

  /** The counts of the partitions that the table has, and of those that it will be given. */
  private static NavigableSet<Integer> counts(TableDescriptor table) {
    NavigableSet<Integer> counts = new TreeSet<>(Set.of(table.placement().replicas()));
    table.partitions().forEach(partition -> counts.add(partition.placement().replicas()));
    String dynamic = table.properties().get(DYNAMIC_REPLICAS);
    if (dynamic != null) {
      counts.add(Integer.valueOf(dynamic));
    }
    return counts;
  }

  private static String plural(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
