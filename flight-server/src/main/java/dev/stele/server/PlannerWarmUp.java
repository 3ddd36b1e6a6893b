package dev.stele.server;

import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.BatchStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a query in the background, so that the first user's does not wait for classes to load. */
final class PlannerWarmUp {
  private static final Logger LOG = LoggerFactory.getLogger(PlannerWarmUp.class);

  private static final String QUERY =
      """
      WITH t AS (SELECT 1 AS k, 'a' AS s, 1.5 AS n, DATE '2000-01-01' AS d
        UNION ALL SELECT 2, 'b', 2.5, DATE '2000-01-02')
      SELECT a.s, count(DISTINCT b.k), sum(CASE WHEN a.k IN (1, 2) THEN a.n * b.n ELSE 0 END)
      FROM t a JOIN t b ON a.k = b.k
      WHERE a.s LIKE '%a%' AND a.d < DATE '2000-01-01' + INTERVAL '1' DAY
        AND a.n >= (SELECT avg(c.n) FROM t c WHERE c.k = a.k)
      GROUP BY a.s ORDER BY 2 DESC LIMIT 1
      """;

  private PlannerWarmUp() {}

  /** Closing the result waits for the query to end. */
  static AutoCloseable start(Supplier<Session> login) {
    CompletableFuture<Void> running =
        CompletableFuture.runAsync(
            () -> run(login), Thread.ofPlatform().daemon().name("warm-up")::start);
    return running::join;
  }

  private static void run(Supplier<Session> login) {
    try {
      try (Result.Rows rows = (Result.Rows) login.get().execute(QUERY);
          BatchStream batches = rows.open()) {
        batches.next();
      }
    } catch (RuntimeException e) {
      LOG.warn("The planner's warm-up failed", e);
    }
  }
}
