package dev.stele.engine.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.statement.Result;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplicateModeTest extends JobFixture {
  private static final String UNHURRIED =
      COMMAS + " PROPERTIES ('replicate_mode' = 'true', 'max_batch_interval' = '3600')";

  @Test
  void everyNodeSeesRowsThatOnlyTheLeaderHolds() {
    start(PLAIN, UNHURRIED);
    db().execute("CREATE MATERIALIZED VIEW m AS SELECT v, count(*) FROM t GROUP BY v");
    db().execute("INSERT INTO t VALUES (0, 'a')");
    send(1, 10);
    send(10, 20);
    cluster.step();
    long leader = job().partitions().get(0).leader();
    assertThat(job().unsealed().map(holders()::of)).isNotEmpty().containsOnly(List.of(leader));
    assertEveryNodeCounts(20);
    assertThat(db().failure("DELETE FROM t WHERE k = 1")).hasMessageContaining("PAUSE ROUTINE");

    executeBesideSteps("PAUSE ROUTINE LOAD FOR j");
    assertThat(job().isSealed()).isTrue();
    assertEveryNodeCounts(20);
    cluster.stepUntil(
        () -> holders().segments().stream().allMatch(it -> holders().of(it).size() == 3));
    db().execute("DELETE FROM t WHERE k = 19");
    assertEveryNodeCounts(19);

    db().execute("DROP TABLE t FORCE");
    cluster.stepUntil(
        () -> {
          cluster.advance(Duration.ofSeconds(1));
          return cluster.running().stream()
              .allMatch(it -> cluster.node(it).segmentFiles().isEmpty());
        });
  }

  @Test
  void aQueryKeepsItsRowsThroughASeal() {
    start(PLAIN, UNHURRIED);
    send(0, 10);
    Result.Rows planned = (Result.Rows) db().session().execute("SELECT k FROM t");
    send(10, 20);
    executeBesideSteps("PAUSE ROUTINE LOAD FOR j");
    cluster.step();
    cluster.step();
    assertThat(TestEngine.values(planned)).hasSize(10).doesNotHaveDuplicates();
  }

  @Test
  void theRowsOfADeadLeaderAreMissingUntilAnotherHasReadThemAgain() {
    start(PLAIN, UNHURRIED);
    db().execute("INSERT INTO t VALUES (0, 'a')");
    send(1, 10);
    cluster.stop(job().partitions().get(0).leader());
    assertEveryNodeCounts(1);

    cluster.stepUntil(
        () -> {
          cluster.advance(Duration.ofSeconds(1));
          return rows().size() == 10;
        });
    assertEveryNodeCounts(10);
    assertThat(shown("Statistic")).contains("\"loadedRows\":9");
  }

  @Test
  void truncatingTakesTheUnsealedRowsToo() {
    start(PLAIN, UNHURRIED);
    send(5, 10);
    db().execute("TRUNCATE TABLE t");
    assertThat(rows()).isEmpty();
    send(0, 3);
    executeBesideSteps("STOP ROUTINE LOAD FOR j");
    assertEveryNodeCounts(3);
  }

  private void send(int from, int to) {
    topic.add(0, IntStream.range(from, to).mapToObj(k -> k + ",a").toArray(String[]::new));
    awaitNoLag();
  }

  private Holders holders() {
    return db().session().snapshot().holders();
  }

  /** That the keys are those below the count. */
  private void assertEveryNodeCounts(int count) {
    for (long id : cluster.running()) {
      for (boolean distributed : List.of(false, true)) {
        TestEngine node = cluster.node(id);
        node.execute("SET force_distribution = " + distributed);
        assertThat(node.rows("SELECT count(*), max(k), sum(k) FROM t"))
            .containsExactly(count + "|" + (count - 1) + "|" + count * (count - 1) / 2);
        assertThat(node.rows("SELECT v, count(*) FROM t GROUP BY v")).containsExactly("a|" + count);
        assertThat(node.rows("SELECT count(*) FROM t a JOIN t b ON a.k = b.k"))
            .containsExactly("" + count);
        assertThat(node.rows("SELECT v FROM t WHERE k = " + (count - 1))).containsExactly("a");
      }
    }
  }
}
