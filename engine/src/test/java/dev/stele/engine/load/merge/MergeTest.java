package dev.stele.engine.load.merge;

import static dev.stele.engine.load.commit.LoadOptions.DEFAULT;
import static dev.stele.engine.load.merge.CsvLoads.TABLE;
import static dev.stele.engine.load.merge.CsvLoads.begin;
import static dev.stele.engine.load.merge.CsvLoads.load;
import static dev.stele.engine.load.merge.CsvLoads.partial;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.type.DataType;
import dev.stele.engine.TestEngine;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MergeTest {
  private static final String ONE_BUCKET = " DISTRIBUTED BY HASH(k) BUCKETS 1";
  private static final String UNIQUE =
      "CREATE TABLE t (k INT, a INT, b INT) UNIQUE KEY(k)" + ONE_BUCKET;
  private static final String SUMMED =
      "CREATE TABLE t (k INT, v INT SUM) AGGREGATE KEY(k)" + ONE_BUCKET;
  private static final LoadOptions DELETE = DEFAULT.withMode(LoadOptions.Mode.KEYS_TO_DELETE);

  private final TestEngine db = new TestEngine();

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void partialUpdatesThatBeganTogetherBothSurvive() {
    db.execute(UNIQUE, "INSERT INTO t VALUES (1, 0, 0)");
    try (Load first = begin(db, partial("k", "a"), "1,5\n2,6\n");
        Load second = begin(db, partial("k", "b"), "1,7\n2,8\n")) {
      second.commit();
      first.commit();
    }
    assertThat(rows()).containsExactly("1|5|7", "2|6|8");
  }

  @Test
  void aKeyThatALoadDeletesAndUpdatesLosesItsOldValues() {
    db.execute(UNIQUE, "INSERT INTO t VALUES (1, 0, 9), (2, 0, 9)");
    load(db, partial("k", "a", "__DORIS_DELETE_SIGN__"), "1,0,1\n2,4,0\n" + "1,5,0\n".repeat(9000));
    assertThat(rows()).containsExactly("1|5|NULL", "2|4|9");
  }

  @Test
  void theLastCommitWinsWhicheverBeganFirst() {
    db.execute(UNIQUE);
    try (Load early = begin(db, DEFAULT, "1,1,1\n")) {
      load(db, DEFAULT, "1,2,2\n");
      early.commit();
    }
    assertThat(rows()).containsExactly("1|1|1");
  }

  @Test
  void aPartThatIsFilledFirstStillWaitsForItsTurn() {
    db.execute("CREATE TABLE t (k INT, a INT) UNIQUE KEY(k)" + ONE_BUCKET);
    try (Load load = db.session().beginLoad(TABLE, DEFAULT)) {
      Load.Part first = load.nextPart();
      Load.Part second = load.nextPart();
      append(second, 2);
      CompletableFuture<Void> closed = CompletableFuture.runAsync(second::close);
      append(first, 1);
      first.close();
      closed.join();
      load.commit();
    }
    assertThat(rows()).containsExactly("0|2");
  }

  @Test
  void aQueryKeepsItsRowsWhileTheyAreReplaced() {
    db.execute(UNIQUE, "INSERT INTO t VALUES (1, 1, 0), (2, 2, 0), (3, 4, 0)");
    load(db, DEFAULT, "1,10,0\n");
    Result.Rows older = (Result.Rows) db.session().execute("SELECT sum(a) FROM t");
    load(db, DEFAULT, "2,20,0\n");
    for (int scan = 0; scan < 3; scan++) {
      assertThat(db.rows("SELECT sum(a) FROM t")).containsExactly("34");
    }
    assertThat(TestEngine.values(older)).containsExactly(List.of(Literal.of(16)));
  }

  @Test
  void racingSumsLoseNothingAndReadersSeeWholeLoads() throws Exception {
    db.execute(SUMMED);
    String ones = IntStream.range(0, 50).mapToObj(key -> key + ",1\n").collect(joining());
    load(db, DEFAULT, ones);
    race(
        5,
        thread -> {
          if (thread < 3) {
            load(db, DEFAULT, ones);
          } else if (thread == 3) {
            assertThat(db.rows("SELECT count(*), max(v) - min(v) FROM t")).containsExactly("50|0");
          } else {
            db.engine().compactor().runDueWork();
          }
        });
    db.restart(Clock.systemUTC());
    assertThat(db.rows("SELECT count(*), min(v), max(v) FROM t")).containsExactly("50|46|46");
  }

  @Test
  void racingPartialUpdatesKeepEachOthersColumns() throws Exception {
    db.execute(UNIQUE);
    int[] written = new int[2];
    race(
        2,
        thread -> {
          String column = thread == 0 ? "a" : "b";
          load(db, partial("k", column), "1," + ++written[thread]);
          assertThat(db.rows("SELECT " + column + " FROM t")).containsExactly("" + written[thread]);
        });
    assertThat(rows()).containsExactly("1|15|15");
  }

  @Test
  void aTombstoneIsInvisibleAndOutlivesCompactionAndRestart() {
    db.execute(UNIQUE + " PROPERTIES ('function_column.sequence_col' = 'a')");
    load(db, DEFAULT, "1,5,0\n2,5,0\n3,5,0\n");
    load(db, DELETE.withColumns(List.of("k", "a")), "1,8\n2,4\n9,8\n");
    load(db, DELETE.withColumns(List.of("k")), "3\n");
    db.engine().compactor().compact(TABLE);
    assertThat(db.session().snapshot().table(TABLE).segments()).hasSize(1);
    db.restart(Clock.systemUTC());
    load(db, DEFAULT, "1,7,1\n3,4,1\n9,7,1\n");

    assertThat(rows()).containsExactly("2|5|0");
    assertThat(db.rows("SELECT count(*), max(a) FROM t")).containsExactly("1|5");
    assertThat(db.column("SHOW TABLETS FROM t", "RowCount")).containsExactly("1");
    load(db, DEFAULT, "1,8,2\n");
    assertThat(rows()).containsExactly("1|8|2", "2|5|0");
  }

  @Test
  void anOverflowingSumFailsItsLoadAndLeavesNothing() {
    db.execute(SUMMED, "INSERT INTO t VALUES (1, 2147483647), (2, 1)");
    var files = db.segmentFiles();

    assertFails(
        () -> load(db, DEFAULT.withLabel("big"), "2,1\n2,1\n1,1\n"),
        ErrorCode.NUMERIC_OVERFLOW,
        "For the key (k=1), the SUM in column 'v'");
    assertThat(rows()).containsExactly("1|2147483647", "2|1");
    assertThat(db.segmentFiles()).isEqualTo(files);
    assertThat(db.session().labelState("test", "big")).isEqualTo(LabelState.ABORTED);
  }

  @Test
  void filesWhoseRowsWereAllRewrittenGoAtOnce() {
    db.execute(SUMMED, "INSERT INTO t VALUES (1, 1), (1, 2)");
    assertThat(db.segmentFiles()).hasSize(1);
    db.execute("INSERT INTO t VALUES (1, 1), (1, 2)");
    assertThat(db.segmentFiles()).hasSize(2);
    assertThat(rows()).containsExactly("1|6");
  }

  @Test
  void aPartialUpdateNeedsARequiredColumnOnlyForANewKey() {
    db.execute("CREATE TABLE t (k INT, a INT, s STRING NOT NULL) UNIQUE KEY(k)" + ONE_BUCKET);
    load(db, DEFAULT, "1,0,one\n");
    load(db, partial("k", "a"), "1,5\n");

    assertFails(
        () -> load(db, partial("k", "a"), "1,6\n2,6\n"), ErrorCode.NULL_NOT_ALLOWED, "key (k=2)");
    assertFails(() -> load(db, partial("a"), "1\n"), ErrorCode.INVALID_STATEMENT, "leaves out 'k'");
    assertThat(rows()).containsExactly("1|5|one");
  }

  @Test
  void aLoadKeepsColumnsThatChangedWhileItRan() {
    db.execute(UNIQUE, "INSERT INTO t VALUES (1, 0, 0)");
    try (Load load = begin(db, partial("k", "a"), "1,5\n2,6\n")) {
      db.execute(
          "ALTER TABLE t ADD COLUMN c INT DEFAULT '3'", "ALTER TABLE t MODIFY COLUMN b BIGINT");
      db.execute("INSERT INTO t VALUES (1, 1, 5000000000, 4)");
      load.commit();
    }
    assertThat(rows()).containsExactly("1|5|5000000000|4", "2|6|NULL|3");
  }

  @Test
  void keysStillMatchAfterAKeyColumnIsAdded() {
    db.execute(SUMMED, "INSERT INTO t VALUES (1, 1), (2, 2)");
    db.execute("ALTER TABLE t ADD COLUMN j INT KEY DEFAULT '5' FIRST");
    db.execute("INSERT INTO t VALUES (4, 2, 10), (5, 2, 20), (6, 1, 30)");
    assertThat(db.rows("SELECT * FROM t ORDER BY j, k"))
        .containsExactly("4|2|10", "5|1|1", "5|2|22", "6|1|30");
  }

  @Test
  void aLoadThatATruncateOvertakesFails() {
    db.execute(UNIQUE);
    try (Load load = begin(db, DEFAULT, "1,1,1\n")) {
      db.execute("TRUNCATE TABLE t");
      assertFails(load::commit, ErrorCode.CONFLICT, "truncated");
    }
    assertThat(db.segmentFiles()).isEmpty();
  }

  @Test
  void anOverwriteSurvivesACompactionButNotALoad() {
    db.execute(SUMMED, "INSERT INTO t VALUES (1, 1)", "INSERT INTO t VALUES (2, 1)");
    try (Load overwrite = begin(db, DEFAULT.overwritingTable(), "1,5\n1,5\n")) {
      db.engine().compactor().compact(TABLE);
      overwrite.commit();
    }
    assertThat(rows()).containsExactly("1|10");

    try (Load overwrite = begin(db, DEFAULT.overwritingTable(), "1,0\n")) {
      load(db, DEFAULT, "3,3\n");
      assertFails(overwrite::commit, ErrorCode.CONFLICT, "would have been lost");
    }
    assertThat(rows()).containsExactly("1|10", "3|3");
  }

  @Test
  void deletingARowThatWasReplacedMeanwhileConflicts() {
    db.execute(UNIQUE, "INSERT INTO t VALUES (1, 0, 0), (2, 0, 0)");
    try (Load first = db.session().beginLoad(TABLE, DEFAULT.onlyDeletingRows());
        Load second = db.session().beginLoad(TABLE, DEFAULT.onlyDeletingRows())) {
      first.deleteRows(LongVector.of(2, new long[] {0, 0}, null));
      second.deleteRows(LongVector.of(1, new long[] {1}, null));
      load(db, DEFAULT, "2,9,9\n");
      first.commit();
      assertThat(first.deletedRows()).isEqualTo(1);
      assertFails(second::commit, ErrorCode.CONFLICT, "same rows");
    }
    assertThat(rows()).containsExactly("2|9|9");
  }

  @Test
  void aFilterThatCanFailNeverSeesADeletedRow() {
    db.execute("CREATE TABLE t (k INT, s STRING) UNIQUE KEY(k)" + ONE_BUCKET);
    db.execute("INSERT INTO t VALUES (1, 'oak'), (2, '2')", "INSERT INTO t VALUES (1, '1')");
    for (int scan = 0; scan < 3; scan++) {
      assertThat(db.rows("SELECT sum(k) FROM t WHERE CAST(s AS INT) > 0")).containsExactly("3");
    }
  }

  private static void append(Load.Part part, long value) {
    List<LongVector> row =
        List.of(LongVector.of(1, new long[] {0}, null), LongVector.of(1, new long[] {value}, null));
    part.append(Batch.of(1, row, new Scratch()), List.of(DataType.INT, DataType.INT), _ -> "row");
  }

  /** Runs a step 15 times on each of several threads. */
  private static void race(int threads, IntConsumer step) throws Exception {
    List<Callable<Object>> tasks =
        IntStream.range(0, threads)
            .mapToObj(
                id ->
                    Executors.callable(() -> IntStream.range(0, 15).forEach(_ -> step.accept(id))))
            .toList();
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      for (Future<Object> done : pool.invokeAll(tasks)) {
        done.get();
      }
    }
  }

  private List<String> rows() {
    return db.rows("SELECT * FROM t ORDER BY k");
  }

  private static void assertFails(ThrowingCallable action, ErrorCode code, String message) {
    SteleException failure = catchThrowableOfType(SteleException.class, action);
    assertThat(failure).hasMessageContaining(message);
    assertThat(failure.code()).isEqualTo(code);
  }
}
