package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.Cancellation;
import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Kills a server again and again while it loads and compacts. Longer: -Dstele.crashes=50. */
class CrashTest {
  private static final int CRASHES = Integer.getInteger("stele.crashes", 3);
  private static final int WRITERS = 4;

  private final ServerProcess server = ServerProcess.start();
  private final Sql sql = new Sql(server);
  private final AtomicInteger started = new AtomicInteger();
  private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void everyLoadIsThereOnceOrNotAtAll() {
    sql.execute(
        "CREATE DATABASE d",
        "CREATE TABLE d.t (k INT, batch INT) DUPLICATE KEY(k) PARTITION BY RANGE(k)"
            + " (PARTITION low VALUES LESS THAN (20), PARTITION high VALUES LESS THAN MAXVALUE)"
            + " DISTRIBUTED BY HASH(k) BUCKETS 3");
    Random random = new Random(1);
    for (int crash = 0; crash < CRASHES; crash++) {
      int firstLoad = started.get();
      List<Cancellation> inserts = Stream.generate(Cancellation::new).limit(WRITERS).toList();
      List<CompletableFuture<Void>> writers = new ArrayList<>();
      for (Cancellation insert : inserts) {
        writers.add(
            CompletableFuture.runAsync(
                () -> loadUntilTheCrash(insert), task -> new Thread(task).start()));
      }
      writers.add(
          CompletableFuture.runAsync(this::compactUntilTheCrash, task -> new Thread(task).start()));
      int enough = acknowledged.size() + random.nextInt(8, 40);
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> acknowledged.size() >= enough || writers.stream().anyMatch(w -> w.isDone()));
      server.kill();
      // Otherwise a client waits for the server to come back, to ask what became of its label.
      inserts.forEach(Cancellation::cancel);
      writers.forEach(CompletableFuture::join);
      assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(enough);
      server.restart();

      assertRowsAgreeWithLabels();
      sql.execute("ADMIN COMPACT TABLE d.t");
      // Files that are up to a fifth unused are left as they are.
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> Folders.bytes(server.dataFolder().resolve("segments")) <= tabletBytes() * 1.25);
      IntStream.range(firstLoad, started.get()).forEach(this::retry);
    }
    assertRowsAgreeWithLabels();
    assertThat(acknowledged).hasSize(started.get());
  }

  private void loadUntilTheCrash(Cancellation cancellation) {
    try (SteleClient client = sql.connect()) {
      while (true) {
        int load = started.getAndIncrement();
        if (load % 2 == 0) {
          assertThat(streamLoad(load).path("Status").asText()).isEqualTo("Success");
        } else {
          client.execute(
              "INSERT INTO d.t WITH LABEL " + label(load) + " VALUES " + rows(load, "(%d,%d)", ","),
              List.of(),
              cancellation);
        }
        acknowledged.add(load);
      }
    } catch (UncheckedIOException e) {
      assertThat(server.http().isHealthy()).isFalse();
    } catch (SteleException e) {
      assertIsACrash(e);
    }
  }

  private void compactUntilTheCrash() {
    try (SteleClient client = sql.connect()) {
      while (true) {
        client.execute("ADMIN COMPACT TABLE d.t");
      }
    } catch (SteleException e) {
      assertIsACrash(e);
    }
  }

  private static void assertIsACrash(SteleException e) {
    assertThat(e.code())
        .as(e.getMessage())
        .isIn(ErrorCode.UNAVAILABLE, ErrorCode.OUTCOME_UNKNOWN, ErrorCode.CANCELLED);
  }

  /** A client that never heard back sends its load again, under the same label. */
  private void retry(int load) {
    if (acknowledged.add(load)) {
      assertThat(streamLoad(load).path("Status").asText()).isIn("Success", "Label Already Exists");
    }
  }

  private void assertRowsAgreeWithLabels() {
    List<String> expected = new ArrayList<>();
    for (int load = 0; load < started.get(); load++) {
      String state = server.http().loadState("d", label(load));
      if (acknowledged.contains(load) || state.equals("VISIBLE")) {
        assertThat(state).as(label(load)).isEqualTo("VISIBLE");
        long rows = size(load);
        expected.add(load + "|" + rows + "|" + rows * (rows - 1) / 2);
      } else {
        assertThat(state).as(label(load)).isIn("UNKNOWN", "ABORTED");
      }
    }
    assertThat(sql.rows("SELECT batch, count(*), sum(k) FROM d.t GROUP BY batch ORDER BY batch"))
        .isEqualTo(expected);
  }

  private long tabletBytes() {
    long bytes = 0;
    try (SteleClient client = sql.connect();
        Rows tablets = client.query("SHOW TABLETS FROM d.t")) {
      int size = tablets.columns().stream().map(Column::name).toList().indexOf("DataSize");
      for (RowBatch batch; (batch = tablets.next()) != null; ) {
        for (int row = 0; row < batch.rowCount(); row++) {
          bytes += batch.column(size).getLong(row);
        }
      }
    }
    return bytes;
  }

  private JsonNode streamLoad(int load) {
    return server
        .http()
        .streamLoad("d", "t", Map.of("label", label(load)), rows(load, "%d\t%d", "\n"));
  }

  private static String rows(int load, String format, String separator) {
    return IntStream.range(0, size(load))
        .mapToObj(k -> format.formatted(k, load))
        .collect(Collectors.joining(separator));
  }

  private static int size(int load) {
    return load % 6 == 0 ? 5_000 : 40 + load % 7;
  }

  private static String label(int load) {
    return "load_" + load;
  }
}
