package dev.stele.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.Snapshot;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaPropertiesTest {
  private static final String RANGES =
      "PARTITION BY RANGE (k) (PARTITION a VALUES LESS THAN (10),"
          + " PARTITION b VALUES LESS THAN (20) ('replication_num' = '2'))";

  private final TestCluster cluster = new TestCluster(3);
  private final TestEngine db = cluster.node(1);

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void theDefaultIsThreeOrEveryBackend() {
    cluster.add();
    db.execute("CREATE TABLE t (k INT)");
    assertThat(replicas("t")).containsExactly("3");
    try (TestCluster small = new TestCluster(2)) {
      small.add(Set.of(Node.Role.FRONTEND));
      small.node(3).execute("CREATE TABLE t (k INT)");
      assertThat(small.node(1).column("SHOW PARTITIONS FROM t", "ReplicaAllocation"))
          .containsExactly("tag.location.default: 2");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'replication_num' = '4' | cannot have 4 replicas: each needs its own backend, and the cluster has 3
          'replication_num' = '0' | from 1 to
          'replication_num' = 'two' | not 'two'
          'replication_allocation' = 'tag.location.default: 1, tag.location.west: 1' | the tag 'tag.location.west'
          'replication_allocation' = 'tag.location.default: 1, tag.location.default: 1' | like 'tag.location.default: 3'
          'replication_allocation' = '2' | like 'tag.location.default: 3'
          'replication_num' = '1', 'replication_allocation' = 'tag.location.default: 2' | different numbers
          'min_load_replica_num' = '0' | or -1 for none
          'min_load_replica_num' = '-2' | or -1 for none
          'min_load_replica_num' = '4' | min_load_replica_num is 4
          'replication_num' = '1', 'min_load_replica_num' = '2' | only 1 replica
          """)
  void refusesBadCounts(String properties, String message) {
    db.execute("CREATE TABLE t (k INT)");
    List<String> before = db.rows("SHOW CREATE TABLE t");
    assertThat(db.failure("CREATE TABLE u (k INT) PROPERTIES (" + properties + ")"))
        .hasMessageContaining(message);
    assertThat(db.failure("ALTER TABLE t SET (" + properties + ")")).hasMessageContaining(message);
    assertThat(db.rows("SHOW TABLES")).containsExactly("t");
    assertThat(db.rows("SHOW CREATE TABLE t")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"2,-1,-1,2", "3,-1,-1,2", "2,1,-1,1", "3,3,1,3", "3,-1,1,1", "3,-1,3,2", "1,-1,2,1"})
  void theQuorumIsTheTablesOrTheClustersOrAMajority(int replicas, int own, int global, int quorum) {
    db.execute(
        "CREATE TABLE t (k INT) PROPERTIES ('replication_num' = %d, 'min_load_replica_num' = 1)"
            .formatted(replicas),
        "ALTER TABLE t SET ('min_load_replica_num' = '" + own + "')",
        "ADMIN SET FRONTEND CONFIG ('min_load_replica_num' = '" + global + "')");
    Snapshot snapshot = cluster.node(2).session().snapshot();
    TableDescriptor table = snapshot.table(TableName.internal("test", "t")).descriptor();
    assertThat(snapshot.cluster().loadQuorum(table, table.partitions().getFirst()))
        .isEqualTo(quorum);
  }

  @Test
  void partitionsKeepTheirOwnCountsThroughCopies() {
    db.execute(
        "CREATE TABLE t (k INT) " + RANGES + " PROPERTIES ('min_load_replica_num' = '1')",
        "ALTER TABLE t SET ('default.replication_num' = '1')",
        "ALTER TABLE t ADD PARTITION c VALUES LESS THAN (30)",
        "ALTER TABLE t ADD PARTITION d VALUES LESS THAN (40) ('replication_num' = '3')",
        "ALTER TABLE t MODIFY PARTITION d SET ('replication_allocation'='tag.location.default:2')",
        "ALTER TABLE t MODIFY PARTITION (*) SET ('storage_medium' = 'HDD')",
        "CREATE TABLE alike LIKE t",
        "CREATE TABLE filled PROPERTIES ('replication_num' = '2') AS SELECT 1 AS k");
    String definition = db.column("SHOW CREATE TABLE t", "Create Table").getFirst();
    assertThat(definition)
        .contains("min_load_replica_num")
        .containsPattern("replication_allocation. = .tag.location.default: 1");
    db.execute(definition.replace("`t`", "`again`"));

    for (String table : List.of("t", "alike", "again")) {
      assertThat(replicas(table)).containsExactly("3", "2", "1", "2");
    }
    assertThat(replicas("filled")).containsExactly("2");
  }

  @Test
  void noPartitionHasFewerReplicasThanTheTablesQuorum() {
    db.execute(
        "CREATE TABLE t (k INT) " + RANGES,
        "ALTER TABLE t ADD PARTITION c VALUES LESS THAN (30) ('replication_num' = '1')",
        "ALTER TABLE t DROP PARTITION c",
        "ALTER TABLE t SET ('min_load_replica_num' = '2')");
    for (String sql :
        List.of(
            "ALTER TABLE t SET ('min_load_replica_num' = '3')",
            "ALTER TABLE t SET ('replication_num' = '1')",
            "ALTER TABLE t SET ('default.replication_num' = '1')",
            "ALTER TABLE t MODIFY PARTITION a SET ('replication_num' = '1')",
            "ALTER TABLE t ADD PARTITION c VALUES LESS THAN (30) ('replication_num' = '1')",
            "RECOVER PARTITION c FROM t")) {
      assertThat(db.failure(sql)).as(sql).hasMessageContaining("min_load_replica_num is");
    }
    assertThat(replicas("t")).containsExactly("3", "2");

    db.execute("ALTER TABLE t SET ('replication_num' = '1', 'min_load_replica_num' = '-1')");
    assertThat(replicas("t")).containsExactly("1", "1");
    assertThat(db.rows("SHOW CREATE TABLE t").getFirst()).doesNotContain("min_load");
  }

  @Test
  void dynamicPartitionsHaveTheirOwnCountUntilTheWholeTableGetsOne() {
    db.execute(
        """
        CREATE TABLE t (day DATE) PARTITION BY RANGE (day) () PROPERTIES (
          'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.prefix' = 'p',
          'dynamic_partition.end' = '0', 'dynamic_partition.hot_partition_num' = '1',
          'dynamic_partition.replication_allocation' = 'tag.location.default: 2')""",
        "ALTER TABLE t SET ('dynamic_partition.end' = '1')");
    assertThat(replicas("t")).containsExactly("2", "2");

    db.execute("ALTER TABLE t SET ('replication_num' = '1', 'dynamic_partition.end' = '2')");
    assertThat(replicas("t")).containsExactly("1", "1", "1");
  }

  private List<String> replicas(String table) {
    return cluster.node(2).column("SHOW PARTITIONS FROM " + table, "ReplicationNum");
  }
}
