package dev.stele.engine.exec.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.expression.Literal;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Node 1 takes each query, and node 2 fails at each call of it in turn. */
class FailoverTest {
  private static final String STREAMED = "SELECT k, pad FROM big";
  private static final List<String> QUERIES =
      List.of(
          STREAMED,
          "SELECT k, pad, name FROM big JOIN small ON g % 4 = d % 4 AND d < 6 WHERE k < 60000",
          "SELECT k, pad, v FROM big JOIN other USING (k)",
          "SELECT big.k, other.k, pad FROM big FULL JOIN other ON big.k = other.k",
          "SELECT pad, count(*), count(DISTINCT g) FROM big WHERE k % 5 < 2 GROUP BY pad",
          "SELECT count(*), count(DISTINCT pad) FROM (SELECT pad FROM big LIMIT 90000) some_rows",
          "SELECT k FROM big ORDER BY pad LIMIT 10");

  private static TestCluster cluster;
  private static TestEngine node;

  @BeforeAll
  static void load() {
    cluster = Distributed.cluster();
    Distributed.createTables(cluster, 3);
    node = cluster.node(1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  static List<String> queries() {
    return QUERIES;
  }

  @AfterEach
  void nothingIsLeft() {
    heal();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void aBackendIsCutOff(String sql) {
    failAtEveryCall(sql, () -> cluster.network().cutOff(2));
  }

  @Test
  void aBackendStops() {
    failAtEveryCall(STREAMED, () -> cluster.stop(2));
  }

  @Test
  void withEveryOtherNodeGoneThisOneFinishes() {
    failAtEveryCall(
        STREAMED,
        () -> {
          cluster.network().cutOff(2);
          cluster.network().cutOff(3);
        });
  }

  @Test
  void aStreamResumesWhereItStoppedAndNotAtItsStart() {
    // A failed run's measurements are lost, so the scan's count lacks the rows that it delivered.
    long scanned = 100_000;
    for (int call = 2; scanned == 100_000; call++) {
      atReply(call, () -> cluster.network().cutOff(2));
      String plan = String.join("\n", node.rows("EXPLAIN ANALYZE " + STREAMED));
      heal();

      assertThat(plan).contains("failed over").containsPattern("Gather rows=100000 ");
      scanned = Long.parseLong(plan.replaceAll("(?s).*Scan .*? rows=(\\d+) .*", "$1"));
    }
    assertThat(scanned).isLessThan(100_000);
  }

  @Test
  void aLostReplyIsAskedForAgain() {
    Map<Long, Integer> replies = new ConcurrentHashMap<>();
    cluster
        .network()
        .tapReplies(
            (_, callee, method) ->
                !method.equals(Distributed.STEP)
                    || replies.merge(callee, 1, Integer::sum) % 2 == 0);

    assertThat(digest(STREAMED)).isEqualTo(digestAlone(STREAMED));
    Distributed.awaitNothingLeft(cluster);
    assertThat(node.rows("EXPLAIN ANALYZE " + STREAMED)).noneMatch(line -> line.contains("failed"));
    assertThat(replies.get(2L)).isGreaterThan(4);
  }

  @Test
  void aSilentBackendIsLeftOnceItMissesAHeartbeat() throws Exception {
    CountDownLatch silenced = new CountDownLatch(1);
    CompletableFuture<Void> resumed = new CompletableFuture<>();
    atReply(
        1,
        () -> {
          silenced.countDown();
          resumed.join();
        });
    CompletableFuture<List<Long>> rows = CompletableFuture.supplyAsync(() -> digest(STREAMED));
    silenced.await();

    cluster.network().cutOff(2);
    cluster.stepUntil(rows::isDone);
    resumed.complete(null);

    assertThat(rows.get()).isEqualTo(digestAlone(STREAMED));
  }

  @Test
  void aBackendThatLacksTheSnapshotRefuses() {
    node.execute(
        "CREATE TABLE later (k INT) DISTRIBUTED BY HASH(k) BUCKETS 6",
        "INSERT INTO later SELECT k FROM big WHERE k < 100");
    Distributed.awaitReplicas(cluster, 3);
    Result.QueryRows old = (Result.QueryRows) node.session().execute("SELECT count(*) FROM later");
    node.execute("INSERT INTO later SELECT k FROM big WHERE k < 100");
    cluster.restart(2);
    Map<Long, Integer> steps = Distributed.countSteps(cluster);

    assertThatThrownBy(() -> cluster.node(2).engine().metadata().leaseAt(old.snapshot().sequence()))
        .hasMessageContaining("does not have snapshot");
    assertThat(TestEngine.values(old)).containsExactly(List.of(Literal.of(100)));
    assertThat(steps).containsKey(2L);
  }

  @Test
  void writesThatReadThroughAFailoverChangeTheRightRows() {
    node.execute(
        "CREATE TABLE copy (k BIGINT, g INT, pad STRING) UNIQUE KEY(k)"
            + " DISTRIBUTED BY HASH(k) BUCKETS 6");
    for (String sql :
        List.of(
            "INSERT INTO copy SELECT * FROM big",
            "UPDATE copy SET g = g + 100 WHERE k % 10 > 0",
            "DELETE FROM copy WHERE k % 4 = 1")) {
      AtomicInteger replies = new AtomicInteger();
      int delivered = sql.startsWith("DELETE") ? 0 : 1;
      cluster
          .network()
          .tapReplies(
              (_, callee, method) ->
                  callee != 2
                      || !method.equals(Distributed.STEP)
                      || replies.incrementAndGet() <= delivered);
      node.execute(sql);
      assertThat(replies).as(sql).hasValueGreaterThan(delivered);
      heal();
      Distributed.awaitReplicas(cluster, 3);
    }

    assertThat(digest("SELECT * FROM copy"))
        .isEqualTo(
            digestAlone(
                "SELECT k, CAST(if(k % 10 > 0, g + 100, g) AS INT), pad FROM big WHERE k % 4 <> 1"));
  }

  /** Goes on until the query ends before the call at which the fault is due. */
  private static void failAtEveryCall(String sql, Runnable fault) {
    List<Long> expected = digestAlone(sql);
    int call = 0;
    AtomicBoolean struck = new AtomicBoolean();
    do {
      struck.set(false);
      call++;
      atReply(
          call,
          () -> {
            fault.run();
            struck.set(true);
          });
      assertThat(digest(sql)).as("call %d", call).isEqualTo(expected);
      TestCluster.await(cluster.network()::isIdle);
      heal();
    } while (struck.get());
    assertThat(call).isGreaterThan(1);
  }

  /** Runs a fault while node 2's n-th reply is on its way. */
  private static void atReply(int call, Runnable fault) {
    AtomicInteger calls = new AtomicInteger();
    cluster
        .network()
        .tapReplies(
            (_, callee, method) -> {
              if (callee == 2
                  && method.equals(Distributed.STEP)
                  && calls.incrementAndGet() == call) {
                fault.run();
              }
              return true;
            });
  }

  private static void heal() {
    cluster.network().tapReplies((_, _, _) -> true);
    cluster.network().reconnect(2);
    cluster.network().reconnect(3);
    if (!cluster.running().contains(2L)) {
      cluster.restart(2);
    }
    cluster.stepUntil(() -> node.engine().peers().isAlive(2) && Distributed.isNothingLeft(cluster));
  }

  private static List<Long> digestAlone(String sql) {
    node.execute("SET enable_distribution = false");
    List<Long> digest = digest(sql);
    node.execute("SET enable_distribution = true");
    return digest;
  }

  /** The count of the rows, and the sum of their hashes. */
  private static List<Long> digest(String sql) {
    long rows = 0;
    long sum = 0;
    try (Result.Rows result = (Result.Rows) node.session().execute(sql);
        BatchStream stream = result.open()) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        Scratch scratch = new Scratch();
        List<Vector> columns =
            IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
        rows += batch.size();
        sum += Arrays.stream(VectorHash.ofRows(columns, scratch), 0, batch.size()).sum();
      }
    }
    return List.of(rows, sum);
  }
}
