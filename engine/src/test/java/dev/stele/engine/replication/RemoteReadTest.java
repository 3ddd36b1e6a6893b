package dev.stele.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.statement.Result;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RemoteReadTest {
  @Test
  void aReadGoesOnWithAnotherHolderWhenOneDiesInTheMiddle() {
    try (Rig rig = new Rig(2, 2, 8)) {
      long reader = rig.cluster.add(Set.of(Node.Role.FRONTEND));
      rig.load(1, 0, 500);
      rig.settle();
      AtomicInteger replies = new AtomicInteger();
      rig.cluster
          .network()
          .tapReplies(
              (_, from, method) ->
                  from != 2 || !method.equals("segments.read") || replies.incrementAndGet() < 2);

      for (SegmentRef segment : rig.segments()) {
        assertThat(readWhole(rig, reader, segment)).isEqualTo(readWhole(rig, 1, segment));
      }
      assertThat(replies).hasValueGreaterThan(1);
    }
  }

  @Test
  void anyFlippedBitIsReadAroundAndReplaced() {
    try (Rig rig = new Rig(2, 2, 1, Rig.NO_MERGES)) {
      int loads = 20;
      for (int load = 0; load < loads; load++) {
        rig.load(1, load * 10, load * 10 + 10);
      }
      rig.settle();
      List<SegmentRef> segments = rig.segments();
      for (int i = 0; i < loads; i++) {
        // The first page, and then each byte of the footer's end.
        rig.flip(1 + i % 2, segments.get(i), i < 2 ? 1 : segments.get(i).length() - i + 1);
      }

      rig.assertReads(1, loads * 10);
      rig.assertReads(2, loads * 10);
      rig.node(1).engine().replication().scrub();
      rig.node(2).engine().replication().scrub();
      rig.settle();
      assertThat(segments).allMatch(it -> rig.verifies(1, it) && rig.verifies(2, it));
    }
  }

  @Test
  void aHolderHearsOfDamageThatAnotherNodeFinds() {
    try (Rig rig = new Rig(1, 1, 1)) {
      long reader = rig.cluster.add(Set.of(Node.Role.FRONTEND));
      rig.node(1).execute("CREATE TABLE u (k INT, v STRING) UNIQUE KEY(k)");
      rig.node(1).execute("INSERT INTO u VALUES (1, 'a')");
      SegmentRef segment = rig.snapshot().segments().findAny().orElseThrow();
      rig.flip(1, segment, segment.length() - 1);

      assertThat(rig.node(reader).failure("INSERT INTO u VALUES (1, 'b')").code())
          .isEqualTo(ErrorCode.CORRUPT_DATA);
      rig.cluster.stepUntil(() -> rig.holders(segment).isEmpty());
      assertThat(rig.snapshot().holders().of(segment)).containsExactly(1L);
    }
  }

  @Test
  void withTheOnlyHolderDownAReadFailsUnlessItDoesNotNeedTheTablet() {
    try (Rig rig = new Rig(2, 1, 2)) {
      rig.node(2).execute(Rig.insert(0, 20), "INSERT INTO t VALUES (NULL, NULL)");
      SegmentRef away =
          rig.segments().stream()
              .filter(it -> rig.holders(it).contains(2L))
              .findAny()
              .orElseThrow();
      rig.cluster.stop(2);

      assertThat(rig.node(1).failure("SELECT max(v) FROM t"))
          .returns(ErrorCode.UNAVAILABLE, SteleException::code)
          .hasMessageContaining("tablet " + away.tabletId())
          .hasMessageContaining("Backend 2");
      long answered = 0;
      for (int k = 0; k < 20; k++) {
        try {
          assertThat(rig.node(1).rows("SELECT max(v) FROM t WHERE k = " + k + " AND v > 'a'"))
              .containsExactly("v" + k);
          answered++;
        } catch (SteleException e) {
          assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
        }
      }
      assertThat(answered).isBetween(1L, 19L);
      var table = rig.node(1).engine().store().at(rig.snapshot()).table(Rig.T);
      var range = table.statistics(table.descriptor().columns().getFirst().id()).range();
      assertThat(range.hasNull()).isTrue();
      assertThat(range.max()).isNull();
    }
  }

  @Test
  void anotherNodesLeaseKeepsSegmentsThatOnlyItsSnapshotHas() {
    try (Rig rig = new Rig(2, 1, 2, Rig.NO_MERGES)) {
      long reader = rig.cluster.add(Set.of(Node.Role.FRONTEND));
      rig.load(1, 0, 50);
      rig.load(2, 50, 100);
      rig.settle();
      try (Result.Rows old = (Result.Rows) rig.node(reader).session().execute("SELECT v FROM t")) {
        rig.node(1).execute("ADMIN COMPACT TABLE t", "DROP TABLE t FORCE");
        for (int step = 0; step < 5; step++) {
          rig.cluster.step();
        }
        rig.cluster.restart(1);
        rig.cluster.restart(2);
        rig.cluster.step();
        assertThat(TestEngine.values(old)).hasSize(100);
      }
      rig.settle();
      assertThat(rig.node(1).segmentFiles()).isEmpty();
    }
  }

  private static byte[] readWhole(Rig rig, long node, SegmentRef segment) {
    return rig.node(node)
        .engine()
        .store()
        .read(
            segment,
            copy -> {
              try {
                byte[] bytes = new byte[(int) segment.length()];
                copy.read(0, bytes);
                return bytes;
              } catch (IOException e) {
                throw new SteleException(ErrorCode.IO_ERROR, e.toString());
              }
            });
  }
}
