package dev.stele.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TabletPlace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplicatedCompactionTest {
  @Test
  void eachTabletIsCompactedOnceAndByItsFirstLiveReplica() {
    try (Rig rig = new Rig(3, 3, 3)) {
      rig.load(1, 0, 30);
      rig.load(2, 30, 60);
      List<Long> compactors = Collections.synchronizedList(new ArrayList<>());
      rig.cluster
          .log()
          .tap(
              (node, entry) -> {
                if (Rig.is(entry, "ChangeRows")) {
                  compactors.add(node);
                }
                return Fate.APPLIED;
              });

      compactInBackground(rig, 3);
      rig.settle();
      assertThat(compactors).containsExactlyInAnyOrder(1L, 2L, 3L);

      rig.cluster.stop(2);
      rig.load(1, 60, 90);
      compactInBackground(rig, 3);
      rig.assertReads(3, 90);
    }
  }

  @Test
  void outputNeedsAMajorityEvenWhereLoadsNeedOne() {
    try (Rig rig = new Rig(3, 3, 1, "'min_load_replica_num' = '1'")) {
      rig.load(1, 0, 10);
      rig.load(1, 10, 20);
      rig.settle();
      List<SegmentRef> inputs = rig.segments();
      rig.cluster.network().tapRequests((_, _, method) -> !method.equals("replica.copy"));

      assertThat(rig.node(2).failure("ADMIN COMPACT TABLE t")).hasMessageContaining("need 2 of");
      rig.settle();
      assertThat(rig.segments()).isEqualTo(inputs);
    }
  }

  @Test
  void theLogRefusesOutputThatHasFewerCopiesThanAMajorityAndThanItsInputs() {
    try (Rig rig = new Rig(3, 3, 1, "'min_load_replica_num' = '1'", Rig.NO_MERGES)) {
      rig.load(1, 0, 10);
      rig.load(1, 10, 20);
      rig.settle();
      List<SegmentRef> inputs = rig.segments();
      long owner = replicas(rig).getFirst();
      rig.cluster
          .log()
          .tap(
              (_, entry) -> {
                if (Rig.is(entry, "ChangeRows")) {
                  replicas(rig).stream().skip(1).forEach(rig.cluster::restart);
                }
                return Fate.APPLIED;
              });

      assertThat(rig.node(owner).failure("ADMIN COMPACT TABLE t"))
          .hasMessageContaining("need 2 copies");

      assertThat(rig.segments()).isEqualTo(inputs);
    }
  }

  @Test
  void whatALoneReplicaTakesIsMergedAndWhatAllHaveIsLeftAlone() {
    try (Rig rig = new Rig(3, 3, 1, "'min_load_replica_num' = '1'")) {
      rig.load(1, 0, 10);
      rig.load(1, 10, 20);
      rig.settle();
      List<SegmentRef> everywhere = rig.segments();
      rig.cluster.stop(2);
      rig.cluster.stop(3);
      rig.cluster.step();

      for (int k = 20; k < 155; k++) {
        rig.node(1).execute(Rig.insert(k, k + 1));
      }

      assertThat(rig.segments()).hasSizeBetween(3, 20);
      compactInBackground(rig, 3);
      assertThat(rig.segments()).containsAll(everywhere);
      rig.cluster.restart(2);
      rig.cluster.restart(3);
      compactInBackground(rig, 1);
      rig.settle();
      rig.assertReads(3, 155);
    }
  }

  @Test
  void outputStaysThoughItsFileCannotBeLookedUpAtTheCommit() {
    try (Rig rig = new Rig(1, 1, 1, Rig.NO_MERGES)) {
      rig.load(1, 0, 10);
      rig.load(1, 10, 20);

      rig.disk(1).failsSizes = true;
      rig.node(1).execute("ADMIN COMPACT TABLE t");
      rig.disk(1).failsSizes = false;

      rig.assertReads(1, 20);
      rig.settle();
    }
  }

  @Test
  void theOutputOutlivesTheNodeThatMadeIt() {
    try (Rig rig = new Rig(3, 3, 1, Rig.NO_MERGES)) {
      rig.load(1, 0, 10);
      rig.load(1, 10, 20);
      List<Long> replicas = replicas(rig);
      long lagging = replicas.getLast();
      rig.missing(lagging, () -> rig.node(lagging).execute("ADMIN COMPACT TABLE t"));
      rig.cluster.stop(replicas.getFirst());

      SegmentRef output = rig.segments().getFirst();
      assertThat(output.rowCount()).isEqualTo(20);
      rig.assertReads(lagging, 20);
      rig.cluster.stepUntil(() -> rig.holders(output).contains(lagging));
    }
  }

  @Test
  void aNodeThatHoldsNothingOrdersCompactionsAndIsSlowedByThem() {
    try (Rig rig = new Rig(2, 2, 1)) {
      long frontend = rig.cluster.add(Set.of(Node.Role.FRONTEND));
      for (int k = 0; k < 135; k++) {
        rig.node(frontend).execute(Rig.insert(k, k + 1));
      }
      assertThat(rig.segments()).hasSizeBetween(2, 20);

      rig.node(frontend).execute("ADMIN COMPACT TABLE t");
      SegmentRef merged = rig.segments().getFirst();
      rig.node(frontend).execute("CREATE INDEX i ON t (v) USING INVERTED", "BUILD INDEX i ON t");
      assertThat(rig.segments()).hasSize(1).doesNotContain(merged);
      rig.assertReads(frontend, 135);
    }
  }

  private static List<Long> replicas(Rig rig) {
    Snapshot snapshot = rig.snapshot();
    return TabletPlace.all(snapshot.table(Rig.T).descriptor())
        .findAny()
        .orElseThrow()
        .replicas(snapshot.cluster());
  }

  private static void compactInBackground(Rig rig, int segments) {
    rig.cluster.stepUntil(
        () -> {
          rig.cluster.advance(Duration.ofSeconds(4));
          return rig.segments().size() == segments;
        });
  }
}
