package dev.stele.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.TestCluster;
import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TabletPlace;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuorumTest {
  @ParameterizedTest(name = "{0} replicas, table setting {1}, cluster setting {2}: quorum {3}")
  @CsvSource({
    "1, -1, -1, 1",
    "2, -1, -1, 2",
    "3, -1, -1, 2",
    "4, -1, -1, 3",
    "2,  1, -1, 1",
    "3,  3, -1, 3",
    "3, -1,  1, 1",
    "3, -1,  3, 2",
    "3,  3,  1, 3",
    "3,  1,  2, 1"
  })
  void aLoadNeedsExactlyItsQuorum(int replicas, int own, int global, int quorum) {
    try (Rig rig = new Rig(replicas, replicas, 2, "'min_load_replica_num' = '" + own + "'")) {
      rig.metadata(1)
          .submit(new ClusterCommand.SetConfig(Map.of(Cluster.MIN_LOAD_REPLICAS, "" + global)));
      for (long id = replicas; id > quorum; id--) {
        rig.cluster.stop(id);
      }
      rig.load(1, 0, 10);
      assertThat(rig.segments()).hasSize(2).allMatch(it -> rig.holders(it).size() == quorum);

      rig.disk(quorum).full = true;
      assertThat(rig.node(1).failure(Rig.insert(10, 20)).code()).isEqualTo(ErrorCode.UNAVAILABLE);
      rig.assertReads(1, 10);
    }
  }

  @Test
  void belowQuorumALoadNamesTheTabletAndEachReasonAndLeavesNothing() {
    try (Rig rig = new Rig(4, 4, 1, "'min_load_replica_num' = '3'")) {
      rig.cluster.stop(3);
      rig.disk(4).failsSyncs = true;
      long tablet =
          TabletPlace.all(rig.snapshot().table(Rig.T).descriptor()).findAny().orElseThrow().id();

      assertThat(rig.node(1).failure(Rig.insert(0, 10)))
          .returns(ErrorCode.UNAVAILABLE, SteleException::code)
          .hasMessageContaining("tablet " + tablet)
          .hasMessageFindingMatch("Backend 3 \\(.*?\\): Node 3 cannot be reached")
          .hasMessageFindingMatch("Backend 4 \\(.*?\\): Cannot store a copy: .*Input/output error");
      rig.cluster.stepUntil(
          () ->
              rig.cluster.network().isIdle()
                  && rig.cluster.running().stream()
                      .allMatch(id -> rig.node(id).segmentFiles().isEmpty()));
      rig.assertReads(2, 0);
    }
  }

  @Test
  void aSlowReplicaHoldsUpNoLoadAndItsLateCopyIsRecordedAndNotMadeAgain() {
    try (Rig rig = new Rig(3, 3, 4, Rig.NO_MERGES)) {
      CompletableFuture<Boolean> gate = new CompletableFuture<>();
      rig.cluster
          .network()
          .tapRequests((_, to, method) -> to != 3 || !method.equals("replica.copy") || gate.join());
      rig.node(1).execute(Rig.insert(0, 50), Rig.insert(50, 100));
      assertThat(rig.segments()).allMatch(it -> rig.holders(it).equals(List.of(1L, 2L)));

      gate.complete(true);
      TestCluster.await(rig.cluster.network()::isIdle);
      AtomicInteger reports = new AtomicInteger();
      rig.cluster
          .log()
          .tap(
              (_, entry) -> {
                reports.addAndGet(Rig.is(entry, "ReportCopies") ? 1 : 0);
                return Fate.APPLIED;
              });
      rig.settle();
      assertThat(rig.disk(3).created).hasValue(2);
      assertThat(reports).hasValue(1);
    }
  }

  @Test
  void aNodeThatHoldsNothingTakesLoadsOfAnySizeAndKeepsNoFile() {
    try (Rig rig = new Rig(3, 2, 5, Rig.NO_MERGES)) {
      long frontend = rig.cluster.add(Set.of(Node.Role.FRONTEND));
      Random random = new Random(1);
      String rows =
          IntStream.range(0, 60)
              .mapToObj(
                  k -> {
                    byte[] noise = new byte[60_000];
                    random.nextBytes(noise);
                    return "(" + k + ", '" + Base64.getEncoder().encodeToString(noise) + "')";
                  })
              .collect(Collectors.joining(","));
      rig.node(frontend).execute("INSERT INTO t VALUES " + rows);
      assertThat(rig.segments().stream().mapToLong(SegmentRef::length).sum())
          .isGreaterThan(3 << 20);

      rig.settle();
      assertThat(rig.node(frontend).segmentFiles()).isEmpty();
      assertThat(rig.node(frontend).rows("SELECT count(DISTINCT v), sum(length(v)) FROM t"))
          .containsExactly("60|4800000");
    }
  }

  @Test
  void aWriterTrimsItsFileToTheSegmentsThatItHolds() {
    try (Rig rig = new Rig(3, 1, 6)) {
      rig.load(1, 0, 3000);
      long written = rig.node(1).segmentFiles().getFirst().toFile().length();
      rig.settle();
      rig.cluster.advance(Duration.ofSeconds(10));
      rig.cluster.step();

      assertThat(rig.node(1).segmentFiles())
          .singleElement()
          .matches(file -> file.toFile().length() < written / 2);
      rig.cluster.restart(1);
      rig.assertReads(1, 3000);
    }
  }

  @Test
  void aReceiptFromBeforeARestartDoesNotCount() {
    try (Rig rig = new Rig(2, 2, 1)) {
      AtomicBoolean once = new AtomicBoolean(true);
      rig.cluster
          .log()
          .tap(
              (_, entry) -> {
                if (Rig.is(entry, "ChangeRows") && once.getAndSet(false)) {
                  rig.cluster.restart(2);
                }
                return Fate.APPLIED;
              });

      assertThat(rig.node(1).failure(Rig.insert(0, 10))).hasMessageContaining("need 2 copies");
      rig.settle();
      assertThat(rig.node(2).segmentFiles()).isEmpty();
      rig.assertReads(1, 0);
    }
  }

  @Test
  void aBackendLowOnDiskRefusesLoadsAndCopiesButServesReadsAndDrops() {
    try (Rig rig = new Rig(3, 3, 2, Rig.NO_MERGES)) {
      rig.load(1, 0, 10);
      rig.settle();
      rig.disk(3).full = true;

      assertThat(rig.node(3).failure(Rig.insert(10, 20)))
          .returns(ErrorCode.UNAVAILABLE, SteleException::code)
          .hasMessageContaining("low on space: 1 MB are free");
      rig.load(1, 10, 20);
      rig.cluster.step();
      assertThat(rig.node(3).segmentFiles()).hasSize(1);
      assertThat(rig.node(1).engine().peers().status(3).disk().freeBytes()).isEqualTo(1 << 20);
      rig.assertReads(3, 20);

      rig.node(3).execute("DROP TABLE t FORCE");
      rig.settle();
      assertThat(rig.node(3).segmentFiles()).isEmpty();
    }
  }
}
