package dev.stele.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.testing.ServerProcess;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Doris's own Flink connector, unchanged, in real jobs. */
@Timeout(300)
class FlinkTest {
  private static final String LOOPBACK = ServerProcess.HOST;
  private static final TypeInformation<Row> ROW =
      Types.ROW_NAMED(new String[] {"k", "v"}, Types.LONG, Types.STRING);
  private static final AtomicInteger CRASHES = new AtomicInteger();

  private static ServerProcess server;
  private static Database db;

  private final StreamExecutionEnvironment flink =
      StreamExecutionEnvironment.createLocalEnvironment(
          2,
          Configuration.fromMap(
              Map.of(
                  "execution.checkpointing.interval", "300 ms",
                  "restart-strategy.type", "fixed-delay",
                  "restart-strategy.fixed-delay.attempts", "2",
                  "restart-strategy.fixed-delay.delay", "100 ms",
                  "jobmanager.bind-host", LOOPBACK,
                  "taskmanager.bind-host", LOOPBACK,
                  "rest.bind-address", LOOPBACK,
                  "rest.bind-port", "0")));
  private final StreamTableEnvironment sql = StreamTableEnvironment.create(flink);

  @BeforeAll
  static void start() throws SQLException {
    server = ServerProcess.start();
    db = new Database(server.jdbcUrl(), "flink");
  }

  @AfterAll
  static void stop() throws SQLException {
    db.close();
    server.close();
  }

  @Test
  void twoPhaseRowsAreThereOnceAcrossRestarts() throws Exception {
    db.execute("CREATE TABLE events (k BIGINT, v STRING) DUPLICATE KEY(k)");
    DataStream<Row> rows =
        flink
            .fromSource(
                new DataGeneratorSource<>(
                    k -> k, 6000, RateLimiterStrategy.perSecond(1500), Types.LONG),
                WatermarkStrategy.noWatermarks(),
                "numbers")
            .map(new Crashing(), ROW);
    write(sql.fromDataStream(rows), "events", "", "'sink.enable-2pc' = 'true'");

    assertThat(CRASHES).hasValue(2);
    assertThat(db.rows("SELECT count(*), count(DISTINCT k), max(k), count(DISTINCT v) FROM events"))
        .containsExactly("6000|6000|5999|6000");
    assertThat(db.rows("SHOW TRANSACTION")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          two_phase  | 'sink.enable-2pc' = 'true'
          batch      | 'sink.enable.batch-mode' = 'true'
          batch_json | 'sink.enable.batch-mode' = 'true', 'sink.properties.format' = 'json', \
          'sink.properties.read_json_by_line' = 'true', 'sink.properties.group_commit' = 'async_mode'
          """)
  void upsertsAndDeletes(String table, String options) throws Exception {
    db.execute(
        "CREATE TABLE " + table + " (k BIGINT, v STRING) UNIQUE KEY(k)",
        "INSERT INTO " + table + " VALUES (1, 'old'), (2, 'old'), (3, 'old')");
    DataStream<Row> changes =
        flink
            .setParallelism(1)
            .fromData(
                ROW,
                Row.ofKind(RowKind.UPDATE_AFTER, 1L, "néw"),
                Row.ofKind(RowKind.DELETE, 2L, "old"),
                Row.ofKind(RowKind.INSERT, 4L, "first"),
                Row.ofKind(RowKind.UPDATE_AFTER, 4L, null),
                Row.ofKind(RowKind.INSERT, 5L, "brief"),
                Row.ofKind(RowKind.DELETE, 5L, "brief"));
    write(sql.fromChangelogStream(changes), table, ", PRIMARY KEY (k) NOT ENFORCED", options);

    assertThat(db.rows("SELECT * FROM " + table + " ORDER BY k"))
        .containsExactly("1|néw", "3|old", "4|null");
  }

  private void write(Table rows, String table, String key, String options) throws Exception {
    sql.getConfig().set("table.exec.sink.upsert-materialize", "NONE");
    sql.executeSql(
        """
        CREATE TABLE sink (k BIGINT, v STRING%s) WITH (
          'connector' = 'doris', 'fenodes' = '%s:%d', 'table.identifier' = 'flink.%s',
          'username' = 'root', 'password' = '', 'sink.label-prefix' = 'job', %s)
        """
            .formatted(key, LOOPBACK, server.httpPort(), table, options));
    rows.executeInsert("sink").await();
  }

  /** Fails the job twice, each time some rows after a checkpoint has completed. */
  private static final class Crashing extends RichMapFunction<Long, Row>
      implements CheckpointListener {
    private static final long serialVersionUID = 1L;

    private boolean checkpointed;
    private int rowsSince;

    @Override
    public Row map(Long k) {
      if (checkpointed
          && ++rowsSince == 50
          && CRASHES.get() < 2
          && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
        throw new IllegalStateException("Crash " + CRASHES.incrementAndGet());
      }
      return Row.of(k, "row " + k);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      checkpointed = true;
    }
  }
}
