package dev.stele.history;

import java.util.List;

/**
 * A table with the columns {@code batch}, {@code item} and {@code amount}. Each load has rows of
 * its own, whose batch is its id, and also writes the {@linkplain Load#SHARED shared} batch.
 *
 * @param quorum its {@code min_load_replica_num}; -1 for a majority
 */
public record Table(String name, Model model, int buckets, int quorum) {
  public static final String DATABASE = "faults";

  /** What becomes of rows with equal keys. */
  public enum Model {
    DUPLICATE,
    UNIQUE,
    AGGREGATE
  }

  public String qualifiedName() {
    return DATABASE + "." + name;
  }

  /** The statement that creates it, with three replicas. It is safe to repeat. */
  public String definition() {
    return """
        CREATE TABLE IF NOT EXISTS %s (batch BIGINT NOT NULL, item BIGINT NOT NULL, amount BIGINT %s)
        %s KEY (batch, item) DISTRIBUTED BY HASH (item) BUCKETS %d
        PROPERTIES ("replication_num" = "3", "min_load_replica_num" = "%d")
        """
        .formatted(qualifiedName(), model == Model.AGGREGATE ? "SUM" : "", model, buckets, quorum);
  }

  /** Queries with different plans, whose rows are all a batch and a {@link Tally} of it. */
  public List<String> queries() {
    String tally = "SELECT t.batch, count(*), sum(amount), min(amount), max(amount) FROM %1$s t ";
    return List.of(
            tally + "GROUP BY t.batch",
            tally
                + "JOIN (SELECT DISTINCT batch FROM %1$s) b ON t.batch = b.batch GROUP BY t.batch",
            "SELECT batch, 1, amount, amount, amount FROM %1$s")
        .stream()
        .map(query -> query.formatted(qualifiedName()))
        .toList();
  }
}
