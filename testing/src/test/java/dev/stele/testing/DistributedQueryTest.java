package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.client.arrow.RowBatch;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fragments between real servers. */
class DistributedQueryTest {
  private static final int ROWS = 400_000;

  /** Far more bytes than the servers and the client read ahead. */
  private static final String JOINED =
      "SELECT k, concat(k, repeat('x', 200)) FROM shop.big JOIN shop.digits ON k % 10 = d";

  @Test
  void aQueryOutlivesABackendThatIsKilledWhileItStreams() {
    try (ClusterProcess cluster = ClusterProcess.start(3)) {
      Sql sql = new Sql(cluster.node(0));
      sql.execute(
          "CREATE DATABASE shop",
          "USE shop",
          "CREATE TABLE digits (d INT)",
          "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
          "CREATE TABLE big (k INT) DISTRIBUTED BY HASH(k) BUCKETS 6"
              + " PROPERTIES ('min_load_replica_num' = '3')",
          """
          INSERT INTO big SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d + 100000 * g.d
          FROM digits a, digits b, digits c, digits e, digits f, digits g WHERE g.d < 4
          """);
      List<String> plan = sql.rows("EXPLAIN ANALYZE " + JOINED);
      assertThat(plan).anyMatch(line -> line.contains("node 3: units="));

      BitSet keys = new BitSet();
      int count = 0;
      try (SteleClient client = sql.connect();
          Rows rows = client.query(JOINED)) {
        for (RowBatch batch; (batch = rows.next()) != null; ) {
          for (int row = 0; row < batch.rowCount(); row++) {
            keys.set((int) batch.row(row).get(0).asLong());
          }
          count += batch.rowCount();
          if (count > ROWS / 5 && cluster.node(2).isRunning()) {
            cluster.node(2).kill();
          }
        }
      }

      assertThat(count).isEqualTo(ROWS);
      assertThat(keys.cardinality()).isEqualTo(ROWS);
    }
  }
}
