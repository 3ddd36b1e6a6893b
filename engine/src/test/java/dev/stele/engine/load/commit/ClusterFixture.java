package dev.stele.engine.load.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.engine.SharedLog;
import dev.stele.engine.TestCluster;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Three nodes, of which the first leads, and the means to load their table {@code t}. */
@Timeout(180)
abstract class ClusterFixture {
  static final TableName TABLE = TableName.internal("test", "t");
  static final String PLAIN = "(k INT, v INT) DISTRIBUTED BY HASH(k) BUCKETS 2";
  static final String UNIQUE = "(k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2";
  static final String SUMS = "(k INT, v INT SUM) AGGREGATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2";

  final TestCluster cluster = new TestCluster(3);

  @AfterEach
  void closeCluster() {
    cluster.close();
  }

  void create(String definition) {
    cluster.node(1).execute("CREATE TABLE t " + definition);
  }

  List<String> rows(long node) {
    return cluster.node(node).rows("SELECT * FROM t ORDER BY 1, 2");
  }

  LabelState state(long node, String label) {
    return cluster.node(node).session().labelState("test", label);
  }

  /** Begins a one-shot load, and gives it rows such as {@code 1|2}. */
  Load load(long node, String label, String... rows) {
    Load load = cluster.node(node).session().beginLoad(TABLE, label, List.of());
    append(load, rows);
    return load;
  }

  Transactions on(long node) {
    return cluster.node(node).session().transactions();
  }

  TransactionHandle begin(long node, String label) {
    return on(node).begin(TABLE, TransactionOptions.DEFAULT.withLabel(label));
  }

  Attempt attempt(long node, TransactionHandle handle, List<String> columns, String... rows) {
    Attempt attempt = on(node).openAttempt(TABLE, handle.id(), columns, false);
    append(attempt.load(), rows);
    return attempt;
  }

  AttemptToken write(long node, TransactionHandle handle, String... rows) {
    return attempt(node, handle, List.of(), rows).finish();
  }

  /** Decides the fate of the next entry of this kind, on the thread that appends it. */
  void onNext(String command, Supplier<SharedLog.Fate> fate) {
    AtomicBoolean armed = new AtomicBoolean(true);
    cluster
        .log()
        .tap(
            (_, entry) ->
                new String(entry, UTF_8).contains('"' + command + '"') && armed.getAndSet(false)
                    ? fate.get()
                    : SharedLog.Fate.APPLIED);
  }

  void awaitNoFiles() {
    cluster.stepUntil(
        () -> {
          cluster.advance(Duration.ofSeconds(5));
          return cluster.running().stream()
              .allMatch(node -> cluster.node(node).segmentFiles().isEmpty());
        });
  }

  static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, Thread.ofPlatform().daemon()::start);
  }

  static SteleException assertFails(ErrorCode code, ThrowingCallable action) {
    SteleException failure = catchThrowableOfType(SteleException.class, action);
    assertThat(failure).as("a failure with %s", code).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure;
  }

  static void append(Load load, String... rows) {
    int width = load.columns().size();
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      VectorBuilder values = VectorBuilder.of(DataType.STRING);
      for (String row : rows) {
        values.append(new Literal(DataType.STRING, row.split("\\|", -1)[column]));
      }
      columns.add(values.build());
    }
    load.append(
        Batch.of(rows.length, columns, new Scratch()),
        Collections.nCopies(width, DataType.STRING),
        row -> "row " + row);
  }
}
