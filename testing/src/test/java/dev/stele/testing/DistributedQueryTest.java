package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.client.AttemptStream;
import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.client.Transactions;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads and writes that are spread over real servers. */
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

      String top =
          "SELECT /*+ SET_VAR(force_distribution = true) */ k FROM shop.big ORDER BY k DESC LIMIT 2";
      assertThat(sql.rows(top)).containsExactly("399999", "399998");
      assertThat(sql.rows("EXPLAIN ANALYZE " + top))
          .anyMatch(line -> line.contains("top-N: removed"));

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

  @Test
  void attemptsGoToEachBackendInTurnAndPassOverADeadOne() {
    try (ClusterProcess cluster = ClusterProcess.start(3)) {
      Sql sql = new Sql(cluster.node(0));
      sql.execute("CREATE DATABASE shop", "CREATE TABLE shop.numbers (n BIGINT)");
      try (SteleClient client = sql.connect()) {
        Transactions transactions = client.transactions();
        TransactionHandle handle =
            transactions.begin(TableName.internal("shop", "numbers"), TransactionOptions.DEFAULT);
        Supplier<AttemptStream> opening =
            () -> transactions.openAttempt(handle, List.of(new Column("n", DataType.BIGINT, true)));
        List<AttemptStream> before = Stream.generate(opening).limit(3).toList();

        cluster.node(2).kill();

        List<AttemptToken> finished = new ArrayList<>(finishEach(before));
        assertThat(finished).hasSize(2);
        finished.addAll(finishEach(Stream.generate(opening).limit(3).toList()));
        transactions.commit(handle, finished);
      }
      assertThat(sql.rows("SELECT count(*) FROM shop.numbers")).containsExactly("5");
    }
  }

  /** Writes one row to each, and gives the tokens of those whose node lives. */
  private static List<AttemptToken> finishEach(List<AttemptStream> attempts) {
    List<AttemptToken> tokens = new ArrayList<>();
    for (AttemptStream attempt : attempts) {
      try (attempt) {
        attempt.appendRow(List.of(Literal.of(1L)));
        tokens.add(attempt.finish());
      } catch (SteleException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
      }
    }
    return tokens;
  }
}
