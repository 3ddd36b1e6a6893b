package dev.stele.engine.statement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each race, one node's whole statement lands just before a command of another's. */
class DefinitionRaceTest {
  private final TestCluster cluster = new TestCluster(3);
  private final TestEngine leader = cluster.node(1);
  private final TestEngine other = cluster.node(2);

  @BeforeEach
  void createTable() {
    leader.execute(
        """
        CREATE TABLE t (k INT NOT NULL) AUTO PARTITION BY LIST (k) (PARTITION a VALUES IN (1))
        PROPERTIES ('replication_num' = '2')""");
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ALTER TABLE t ADD PARTITION b VALUES IN (2)", "INSERT INTO t VALUES (2)"})
  void aNewPartitionGetsTheCountThatTheTableWasJustGiven(String sql) {
    before("AddPartitions", () -> leader.execute("ALTER TABLE t SET ('replication_num' = '3')"));
    other.execute(sql);
    assertThat(leader.column("SHOW PARTITIONS FROM t", "ReplicationNum")).containsExactly("3", "3");
  }

  @Test
  void changesToOnePartitionBothHold() {
    before("PlacePartitions", () -> leader.execute("ALTER TABLE t SET ('replication_num' = '3')"));
    other.execute("ALTER TABLE t MODIFY PARTITION a SET ('storage_medium' = 'HDD')");
    assertThat(leader.rows("SHOW PARTITIONS FROM t").getFirst()).contains("|HDD|NULL|3|");
  }

  @Test
  void theQuorumCannotRisePastAPartitionThatWasJustLowered() {
    before(
        "RedefineTable",
        () -> leader.execute("ALTER TABLE t MODIFY PARTITION a SET ('replication_num' = '1')"));
    assertThat(other.failure("ALTER TABLE t SET ('min_load_replica_num' = '2')"))
        .hasMessageContaining("only 1 replica");
  }

  @Test
  void twoDecommissionsCannotTogetherLeaveTooFewBackends() {
    before("SetNodeState", () -> leader.execute("ALTER SYSTEM DECOMMISSION BACKEND 3"));
    assertThat(other.failure("ALTER SYSTEM DECOMMISSION BACKEND 2"))
        .hasMessageContaining("Only 1 backend would remain");
  }

  @Test
  void aNewTableCannotCountOnABackendThatIsLeaving() {
    before("CreateTable", () -> leader.execute("ALTER SYSTEM DECOMMISSION BACKEND 3"));
    assertThat(other.failure("CREATE TABLE u (k INT) PROPERTIES ('replication_num' = '3')"))
        .hasMessageContaining("the cluster has 2 backends");
  }

  @Test
  void aRunningDraftSurvivesTheOthersRestartsAndUpkeep() {
    before(
        "RenameTable",
        () -> {
          cluster.restart(1);
          cluster.restart(3);
          cluster.step();
        });
    other.execute("CREATE TABLE c AS SELECT 7 AS k");
    assertThat(leader.rows("SELECT k FROM c")).containsExactly("7");
  }

  @Test
  void aNodeDropsTheDraftThatItCouldNotDropAtOnce() {
    abandonDraft();
    cluster.step();
    assertThat(leader.session().snapshot().allTables()).hasSize(1);
  }

  @Test
  void theLeaderDropsADraftOnlyOnceItsNodeIsGone() {
    abandonDraft();
    cluster.stop(2);
    cluster.step();
    assertThat(leader.session().snapshot().allTables()).hasSize(2);

    leader.execute("ALTER SYSTEM DROP BACKEND 2 FORCE");
    cluster.step();
    assertThat(leader.session().snapshot().allTables()).hasSize(1);
  }

  @Test
  void onlyTheLeaderKeepsSchedules() {
    leader.execute(
        """
        CREATE TABLE d (day DATE) PARTITION BY RANGE (day) () PROPERTIES (
          'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.prefix' = 'p',
          'dynamic_partition.end' = '0')""");
    cluster.advance(Duration.ofDays(1));
    cluster.log().catchUp();
    other.runBackgroundWork();
    assertThat(other.rows("SHOW PARTITIONS FROM d")).hasSize(1);
    leader.runBackgroundWork();
    assertThat(other.rows("SHOW PARTITIONS FROM d")).hasSize(2);
  }

  /** Node 2 loses the log once it has made a draft. */
  private void abandonDraft() {
    cluster.log().tap((_, entry) -> is("CreateTable", entry) ? Fate.APPLIED : Fate.REFUSED);
    assertThat(other.failure("CREATE TABLE c AS SELECT 7 AS k").code())
        .isEqualTo(ErrorCode.UNAVAILABLE);
    cluster.log().tap((_, _) -> Fate.APPLIED);
    assertThat(leader.session().snapshot().allTables()).hasSize(2);
  }

  private void before(String command, Runnable rival) {
    AtomicBoolean done = new AtomicBoolean();
    cluster
        .log()
        .tap(
            (node, entry) -> {
              if (node == 2 && is(command, entry) && !done.getAndSet(true)) {
                rival.run();
              }
              return Fate.APPLIED;
            });
  }

  private static boolean is(String command, byte[] entry) {
    return new String(entry, UTF_8).contains(command);
  }
}
