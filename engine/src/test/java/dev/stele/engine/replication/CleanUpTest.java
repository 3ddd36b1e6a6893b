package dev.stele.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.TestCluster;
import dev.stele.engine.load.commit.Attempt;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.statement.OpenLoad;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CleanUpTest {
  @ParameterizedTest
  @CsvSource({"REQUEST_LOST, 0", "REPLY_LOST, 10"})
  void aCommitInDoubtIsKeptOrSweptWithNoRestart(Fate fate, int rows) {
    try (Rig rig = new Rig(3, 3, 2)) {
      rig.cluster.log().tap((_, entry) -> Rig.is(entry, "ChangeRows") ? fate : Fate.APPLIED);
      assertThat(rig.node(2).failure(Rig.insert(0, 10)).code())
          .isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
      TestCluster.await(rig.cluster.network()::isIdle);
      assertThat(rig.cluster.running()).allMatch(id -> rig.node(id).segmentFiles().size() == 1);

      rig.settle();
      rig.assertReads(3, rows);
      assertThat(rig.cluster.running())
          .allMatch(id -> rig.node(id).segmentFiles().size() == Math.min(rows, 1));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLY_LOST", "REQUEST_LOST"})
  void aKeyedLoadInDoubtLeavesNoFileThatItsMergeReplaced(Fate fate) {
    try (Rig rig = new Rig(2, 2, 1)) {
      rig.node(1)
          .execute(
              "CREATE TABLE s (k INT, n BIGINT SUM) AGGREGATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
              "INSERT INTO s VALUES (1, 1)");
      rig.cluster.log().tap((_, entry) -> Rig.is(entry, "ChangeRows") ? fate : Fate.APPLIED);

      assertThat(rig.node(1).failure("INSERT INTO s VALUES (1, 2), (1, 4)").code())
          .isEqualTo(ErrorCode.OUTCOME_UNKNOWN);

      rig.cluster.log().tap((_, _) -> Fate.APPLIED);
      rig.settle();
      assertThat(rig.node(1).rows("SELECT n FROM s"))
          .containsExactly(fate == Fate.REPLY_LOST ? "7" : "1");
    }
  }

  @Test
  void aWriterThatWakesAfterItsCopiesWereSweptCannotCommit() {
    try (Rig rig = new Rig(3, 3, 1)) {
      CompletableFuture<Fate> wake = new CompletableFuture<>();
      CompletableFuture<SteleException> load = pausedLoad(rig, wake);
      rig.cluster.network().tapRequests((_, _, method) -> !method.equals("replica.running"));
      rig.cluster.stepUntil(
          () -> rig.node(1).segmentFiles().isEmpty() && rig.node(2).segmentFiles().isEmpty());

      wake.complete(Fate.APPLIED);
      assertThat(load.join()).hasMessageContaining("need 2 copies");
      rig.settle();
      rig.assertReads(1, 0);
    }
  }

  @Test
  void theCopiesOfAWriterThatIsOnlySlowStay() {
    try (Rig rig = new Rig(3, 3, 1)) {
      CompletableFuture<Fate> wake = new CompletableFuture<>();
      CompletableFuture<SteleException> load = pausedLoad(rig, wake);
      for (int step = 0; step < 40; step++) {
        rig.cluster.step();
      }

      wake.complete(Fate.APPLIED);
      assertThat(load.join()).isNull();
      rig.settle();
      rig.assertReads(1, 10);
    }
  }

  @Test
  void stagedSegmentsOutliveSweepsAndRestartsAndAreRepaired() {
    try (Rig rig = new Rig(3, 2, 3)) {
      TransactionHandle handle =
          rig.node(1).session().transactions().begin(Rig.T, TransactionOptions.DEFAULT);
      List<AttemptToken> attempts = List.of(stage(rig, handle));
      rig.node(1).session().transactions().preCommit(handle, attempts);
      rig.cluster.running().forEach(rig.cluster::restart);
      rig.settle();
      assertThat(rig.snapshot().holders().segments()).hasSize(1);

      long gone = rig.holders(rig.snapshot().segments().findAny().orElseThrow()).getLast();
      rig.cluster.stop(gone);
      rig.metadata(1).submit(new ClusterCommand.RemoveNode(gone));
      assertThatThrownBy(() -> rig.node(1).session().transactions().commit(handle, attempts))
          .hasMessageContaining("need 2 copies");
      rig.settle();
      rig.node(1).session().transactions().commit(handle, attempts);
      rig.settle();
      rig.assertReads(1, 1);
    }
  }

  @Test
  void anAbortRemovesStagedSegmentsEverywhere() {
    try (Rig rig = new Rig(3, 3, 1)) {
      TransactionHandle handle =
          rig.node(1).session().transactions().begin(Rig.T, TransactionOptions.DEFAULT);
      stage(rig, handle);
      rig.node(2).session().transactions().abort(handle);
      rig.settle();
      assertThat(rig.cluster.running()).allMatch(id -> rig.node(id).segmentFiles().isEmpty());
    }
  }

  @Test
  void aNodeThatRestoresAWholeStateDropsAndFetchesWhatItMissed() {
    try (Rig rig = new Rig(3, 3, 2, Rig.NO_MERGES)) {
      rig.load(1, 100, 200);
      rig.settle();
      rig.cluster.network().cutOff(3);
      rig.node(1).execute("TRUNCATE TABLE t FORCE", Rig.insert(0, 10));
      rig.cluster.log().checkpoint(1);
      rig.cluster.network().reconnect(3);

      rig.settle();
      assertThat(rig.node(3).segmentFiles()).hasSize(1);
      rig.cluster.stop(1);
      rig.cluster.stop(2);
      rig.assertReads(3, 10);
    }
  }

  @Test
  void eachReplicaKeepsColdRowsInTheFoldersThatItHas(@TempDir Path cold) throws IOException {
    try (Rig rig = new Rig(2, 2, 2, "'storage_medium' = 'HDD'")) {
      rig.node(1).setColdFolder(cold);
      rig.cluster.restart(1);
      rig.load(2, 0, 20);
      rig.load(1, 20, 40);
      rig.node(2).execute("ADMIN COMPACT TABLE t");
      rig.cluster.stepUntil(() -> rig.isSettled() && rig.node(1).segmentFiles().isEmpty());

      assertThat(rig.segments()).allMatch(it -> rig.file(1, it).startsWith(cold));
      rig.cluster.restart(2);
      rig.cluster.stop(1);
      rig.assertReads(2, 40);
    }
  }

  /** A load on node 3 whose copies are all made. The future has its failure, or null. */
  private static CompletableFuture<SteleException> pausedLoad(
      Rig rig, CompletableFuture<Fate> wake) {
    CompletableFuture<Void> paused = new CompletableFuture<>();
    rig.cluster
        .log()
        .tap(
            (_, entry) ->
                Rig.is(entry, "ChangeRows") && paused.complete(null) ? wake.join() : Fate.APPLIED);
    CompletableFuture<SteleException> load =
        CompletableFuture.runAsync(
                () -> rig.node(3).execute(Rig.insert(0, 10)), Thread::startVirtualThread)
            .handle((_, failure) -> failure == null ? null : (SteleException) failure.getCause());
    paused.join();
    TestCluster.await(rig.cluster.network()::isIdle);
    return load;
  }

  private static AttemptToken stage(Rig rig, TransactionHandle handle) {
    try (Attempt attempt =
        rig.node(2).session().transactions().openAttempt(Rig.T, handle.id(), List.of(), false)) {
      OpenLoad.append(rig.node(2), attempt.load(), "SELECT 0, 'v0'");
      return attempt.finish();
    }
  }
}
