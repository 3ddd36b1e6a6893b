package dev.stele.engine.load.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.TestCluster;
import dev.stele.engine.metadata.TableLocks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;

class ClusterCommitTest extends ClusterFixture {
  @Test
  void sumsAndUpdatesFromEveryNodeLoseNothing() {
    create(SUMS);
    cluster.node(1).execute("CREATE TABLE u " + UNIQUE, "INSERT INTO u VALUES (1, 0)");
    onEveryNode(
        node -> {
          for (int i = 0; i < 10; i++) {
            load(node, null, "1|1", "2|1", "2|1").commit();
            cluster.node(node).execute("UPDATE u SET v = v + 1");
          }
        });
    assertThat(rows(3)).containsExactly("1|30", "2|60");
    assertThat(cluster.node(2).rows("SELECT v FROM u")).containsExactly("30");
  }

  @Test
  void aLoadThatLostTheLockDerivesItsChangeAgain() {
    create("(k INT, a INT, b INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1");
    load(1, null, "1|0|0").commit();
    onNext(
        "ChangeRows",
        () -> {
          cluster.network().cutOff(2);
          update(3, "b", "1|7");
          cluster.network().reconnect(2);
          return Fate.APPLIED;
        });
    update(2, "a", "1|4", "1|5");
    assertThat(rows(1)).containsExactly("1|5|7");
    cluster.node(1).execute("TRUNCATE TABLE t");
    awaitNoFiles();
  }

  @Test
  void nodesGetATableInTheOrderInWhichTheyAsked() {
    List<Long> order = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> waiters = new CopyOnWriteArrayList<>();
    locks(1)
        .holding(
            7,
            () -> {
              for (long node : List.of(3L, 2L)) {
                AtomicInteger asked = new AtomicInteger();
                cluster
                    .network()
                    .tapReplies(
                        (caller, _, method) ->
                            caller != node
                                || !method.equals("claim.turn")
                                || asked.incrementAndGet() > 0);
                waiters.add(inBackground(() -> locks(node).holding(7, () -> order.add(node))));
                TestCluster.await(() -> asked.get() > 0);
              }
              return order.add(1L);
            });
    waiters.forEach(CompletableFuture::join);
    assertThat(order).containsExactly(1L, 3L, 2L);
  }

  @Test
  void aLockOutlivesTheLeaderButNotItsHolderOrALostRelease() {
    boolean taken =
        locks(3)
            .holding(
                7,
                () -> {
                  cluster.stop(1);
                  return locks(2).tryHolding(7, Duration.ofMillis(1), () -> {});
                });
    assertThat(taken).isFalse();

    cluster.network().tapRequests((_, _, method) -> !method.equals("claim.end-turn"));
    assertThat(locks(3).holding(7, () -> true)).isTrue();
    assertThat(locks(2).holding(7, () -> true)).isTrue();
    taken =
        locks(3)
            .holding(
                7,
                () -> {
                  cluster.network().cutOff(3);
                  return locks(2).holding(7, () -> true);
                });
    assertThat(taken).isTrue();
  }

  @Test
  void anUpsertIsCopiedBeforeItWaitsForTheLock() {
    create(UNIQUE);
    long tableId = cluster.node(1).session().snapshot().table(TABLE).descriptor().id();
    Load load = load(2, null, "1|1", "2|2");
    CompletableFuture<Void> commit =
        locks(1)
            .holding(
                tableId,
                () -> {
                  CompletableFuture<Void> waiting = inBackground(load::commit);
                  TestCluster.await(() -> !cluster.node(3).segmentFiles().isEmpty());
                  assertThat(waiting).isNotDone();
                  return waiting;
                });
    commit.join();
    assertThat(rows(3)).containsExactly("1|1", "2|2");
  }

  @Test
  void aCommitChecksAgainWhoHoldsWhatWasStaged() {
    create(PLAIN);
    TransactionHandle handle = begin(1, "l");
    cluster.stop(3);
    List<AttemptToken> attempts = List.of(write(1, handle, "1|1"));
    cluster.node(1).execute("ALTER TABLE t SET ('min_load_replica_num' = '3')");
    assertFails(ErrorCode.UNAVAILABLE, () -> on(2).commit(handle, attempts));

    cluster.restart(3);
    cluster.stepUntil(
        () -> {
          cluster.advance(Duration.ofSeconds(1));
          return catchThrowable(() -> on(2).commit(handle, attempts)) == null;
        });
    assertThat(rows(3)).containsExactly("1|1");
  }

  @Test
  void aLoadFailsWholeIfAnotherNodeTruncatesItsTable() {
    create(UNIQUE);
    Load late = load(2, "l", "1|1", "2|2");
    cluster.node(3).execute("TRUNCATE TABLE t");
    assertFails(ErrorCode.CONFLICT, late::commit);
    assertThat(rows(1)).isEmpty();
    awaitNoFiles();
  }

  @Test
  void nodesCreateTheSamePartitionsAtOnce() {
    create(
        "(k INT NOT NULL, v INT) AUTO PARTITION BY LIST (k) () DISTRIBUTED BY HASH(v) BUCKETS 1");
    onEveryNode(
        node -> {
          for (int k = 0; k < 8; k++) {
            load(node, null, k + "|" + node).commit();
          }
        });
    assertThat(cluster.node(1).column("SHOW PARTITIONS FROM t", "RowCount"))
        .hasSize(8)
        .containsOnly("3");
  }

  private void update(long node, String column, String... rows) {
    LoadOptions options = LoadOptions.DEFAULT.withPartial(true).withColumns(List.of("k", column));
    Load load = cluster.node(node).session().beginLoad(TABLE, options);
    append(load, rows);
    load.commit();
  }

  private void onEveryNode(LongConsumer work) {
    cluster.running().stream()
        .map(node -> inBackground(() -> work.accept(node)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private TableLocks locks(long node) {
    return cluster.node(node).engine().metadata().locks();
  }
}
