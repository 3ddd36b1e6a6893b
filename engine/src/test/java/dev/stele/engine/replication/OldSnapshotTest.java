package dev.stele.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import dev.stele.engine.cluster.Heartbeats;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.statement.Result;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class OldSnapshotTest {
  @Test
  void aNewSegmentThatIsDroppedDuringASweepStaysForItsReader() {
    try (Rig rig = new Rig(1, 1, 1)) {
      rig.node(1).execute("CREATE TABLE u (k INT)", "INSERT INTO u VALUES (1)");
      rig.settle();
      rig.node(1).execute("DROP TABLE u FORCE");
      rig.load(1, 0, 10);
      SegmentRef segment = rig.segments().getFirst();
      AtomicReference<SnapshotLease> reader = new AtomicReference<>();
      rig.disk(1).beforeDelete =
          () -> {
            rig.disk(1).beforeDelete = () -> {};
            reader.set(rig.metadata(1).lease());
            rig.node(1).execute("DROP TABLE t FORCE");
          };

      rig.cluster.step();

      assertThat(rig.verifies(1, segment)).isTrue();
      reader.get().close();
      rig.settle();
    }
  }

  @Test
  void aDecommissionedBackendStaysForAQueryThatNeedsWhatOnlyItHas() {
    try (Rig rig = new Rig(2, 1, 4, Rig.NO_MERGES)) {
      rig.load(1, 0, 50);
      rig.load(1, 50, 100);
      try (Result.Rows query = (Result.Rows) rig.node(1).session().execute("SELECT k, v FROM t")) {
        rig.node(1).execute("ADMIN COMPACT TABLE t");
        rig.setState(2, Node.State.DECOMMISSIONING);

        rig.cluster.stepUntil(
            () -> rig.segments().stream().noneMatch(it -> rig.holders(it).contains(2L)));
        for (int step = 0; step < 10; step++) {
          rig.cluster.step();
        }

        assertThat(rig.snapshot().cluster().find(2)).isPresent();
        assertThat(TestEngine.values(query)).hasSize(100);
      }
      rig.cluster.stepUntil(() -> rig.snapshot().cluster().find(2).isEmpty());
    }
  }

  @Test
  void aLiveNodeThatGetsNoMoreOfTheLogKeepsOnlyWhatItHasLeased() {
    try (Rig rig = new Rig(2, 2, 1)) {
      rig.settle();
      try (SnapshotLease reader = rig.metadata(2).lease()) {
        long leased = reader.snapshot().sequence();
        rig.node(1).execute("CREATE DATABASE a", "CREATE DATABASE b");
        long latest = rig.metadata(1).snapshot().sequence();
        assertThat(rig.metadata(1).isLeased(leased + 1, latest)).isTrue();

        for (int round = 0; round < 3; round++) {
          rig.cluster.advance(Heartbeats.LEASE_GRACE);
          rig.node(1).engine().heartbeats().beat().join();
        }

        assertThat(rig.metadata(2).snapshot().sequence()).isEqualTo(leased);
        assertThat(rig.metadata(1).isLeased(leased + 1, latest)).isFalse();
        assertThat(rig.metadata(1).isLeased(leased, leased + 1)).isTrue();
      }
    }
  }
}
