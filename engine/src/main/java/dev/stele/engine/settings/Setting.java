package dev.stele.engine.settings;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The switches and numbers that users set: for the cluster, a session or one statement. */
public enum Setting {
  ENABLE_COLOCATION(true, "Join and aggregate bucket by bucket where the tables' layout allows"),
  ENABLE_DISTRIBUTION(true, "Run the parts of a query on the nodes that hold its tablets"),
  ENABLE_INDEXES(true, "Find rows by Bloom filters and inverted indexes"),
  ENABLE_JOIN_REORDER(true, "Choose the order of joins, and the side that each builds, by cost"),
  ENABLE_MATERIALIZED_VIEWS(true, "Answer queries from materialized views where that reads less"),
  ENABLE_PLAN_CACHE(true, "Reuse the parsing and planning of a query that has run before"),
  ENABLE_PRUNING(true, "Skip partitions, buckets and blocks that cannot hold a matching row"),
  ENABLE_REWRITES(true, "Simplify expressions, push predicates down and rewrite the plan"),
  ENABLE_RUNTIME_FILTERS(true, "Filter the scan of a join's large side by its small side's keys"),
  ENABLE_SHARED_RESULTS(true, "Compute once what several parts of a query have in common"),
  ENABLE_UNIQUE_KEY_PARTIAL_UPDATE(
      false, "Make an INSERT into a UNIQUE KEY table keep the columns that it does not list"),
  EXEC_MEM_LIMIT(
      Reach.STATEMENT,
      new Domain.Range(1 << 20, 1L << 50, 0),
      0,
      "The most bytes that a query holds on one node; 0 for all of the node's budget"),
  FORCE_DISTRIBUTION(false, "Distribute a query even if it is too small to gain by it"),
  FORCE_SPILL(false, "Spill joins, aggregates, sorts and windows even if they fit in memory"),

  SPLIT_FLOW_CONTROL_ENABLED(true, "Limit how many splits of a scan run at once on a node"),
  NODE_LEVEL_SPLIT_FLOW_CONTROL_ENABLED(true, "Move that limit with the load of the node"),
  MIN_RUNNING_SPLITS_LIMIT_PER_TASK(Reach.STATEMENT, 1, 1, "The least to which that limit falls"),
  TARGET_RUNNING_SPLITS_LIMIT_PER_TASK(Reach.STATEMENT, 32, 1, "Where that limit moves from"),
  MAX_RUNNING_SPLITS_LIMIT_PER_TASK(Reach.STATEMENT, 64, 1, "The most to which that limit rises"),
  WORKER_MAX_RUNNING_SOURCE_SPLITS_PER_NODE(
      Reach.CLUSTER, 256, 1, "How many splits of tablets a node runs at once"),
  EXECUTOR_MAX_RUNNING_SOURCE_SPLITS_PER_NODE(
      Reach.CLUSTER, 256, 1, "How many splits of lakes and files a node runs at once"),
  ENABLE_FAIR_SCHEDULING(Reach.CLUSTER, true, "Have long queries take turns, behind short ones"),
  MAX_RUNNING_QUERIES(Reach.CLUSTER, 128, 1, "How many queries a node admits at once"),
  MAX_QUEUED_QUERIES(Reach.CLUSTER, 1024, 0, "How many more may wait at a node"),
  QUERY_QUEUE_TIMEOUT(Reach.STATEMENT, 300, 1, "Seconds that a query may wait to be admitted"),
  QUERY_TIMEOUT(Reach.STATEMENT, 900, 0, "Seconds that a query may take; 0 for no limit"),
  SLOW_QUERY_MILLIS(
      Reach.STATEMENT, 5000, 0, "Milliseconds from which a statement is logged as slow"),
  INSERT_TIMEOUT(Reach.STATEMENT, 14_400, 0, "Seconds that a write may take; 0 for no limit"),
  NET_WRITE_TIMEOUT(Reach.STATEMENT, 600, 1, "Seconds that a client may leave rows unread"),

  BACKEND_LOST_AFTER_SECONDS(
      Reach.CLUSTER,
      300,
      1,
      "How long a backend may be silent before others take over its replicas"),
  MIN_LOAD_REPLICA_NUM(
      Reach.CLUSTER,
      -1,
      1,
      "How many replicas a load must reach, if that is less than a majority; -1 for a majority");

  private static final long LARGEST_NUMBER = 999_999_999;

  private final Reach reach;

  @SuppressWarnings("ImmutableEnumChecker") // Its cases are records of numbers.
  private final Domain domain;

  private final long defaultValue;
  private final String description;

  /** The narrowest thing that may have a value of its own. */
  public enum Reach {
    CLUSTER,
    STATEMENT
  }

  Setting(boolean defaultValue, String description) {
    this(Reach.STATEMENT, defaultValue, description);
  }

  Setting(Reach reach, boolean defaultValue, String description) {
    this(reach, new Domain.Switch(), defaultValue ? 1 : 0, description);
  }

  Setting(Reach reach, long defaultValue, long least, String description) {
    this(reach, new Domain.Range(least, LARGEST_NUMBER, defaultValue), defaultValue, description);
  }

  Setting(Reach reach, Domain domain, long defaultValue, String description) {
    this.reach = reach;
    this.domain = domain;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  /** Finds a setting by name, in any letter case. */
  public static Optional<Setting> find(String name) {
    return Arrays.stream(values()).filter(each -> each.name().equalsIgnoreCase(name)).findAny();
  }

  /** Like {@link #find}, but fails with INVALID_SETTING if there is none. */
  public static Setting named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.INVALID_SETTING,
                    "Unknown setting '%s'. SHOW ADB_CONFIG lists the settings.".formatted(name)));
  }

  public Reach reach() {
    return reach;
  }

  public String description() {
    return description;
  }

  long defaultValue() {
    return defaultValue;
  }

  Literal literal(long value) {
    return domain.literal(value);
  }

  long parse(String text) {
    Long value = domain.parse(text.strip());
    if (value == null) {
      throw new SteleException(
          ErrorCode.INVALID_SETTING,
          "%s must be %s, not '%s'".formatted(this, domain.expected(), text));
    }
    return value;
  }

  /** The name that users type. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
