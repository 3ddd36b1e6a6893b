package dev.stele.engine.settings;

/**
 * The switches that the planner and executor obey. They change speed, never results.
 *
 * @param pruning skip partitions, buckets and blocks that cannot hold a matching row
 * @param runtimeFilters filter a join's large side, at its scan, by the keys of its small side
 * @param colocation join and aggregate bucket by bucket where the layout allows
 * @param indexes find rows by Bloom filters and inverted indexes
 * @param distribution run fragments on the nodes that hold the tablets
 * @param forcedDistribution do so however little work they are
 */
public record QueryOptions(
    boolean pruning,
    boolean runtimeFilters,
    boolean colocation,
    boolean indexes,
    boolean distribution,
    boolean forcedDistribution) {
  public static final QueryOptions DEFAULT = new QueryOptions(true, true, true, true, true, false);
}
