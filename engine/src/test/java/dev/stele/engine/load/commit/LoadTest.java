package dev.stele.engine.load.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.engine.TestEngine;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.VectorBuilder;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadTest {
  private static final TableName TABLE = TableName.internal("test", "t");
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2030-05-06T07:08:09.987654Z"), ZoneOffset.UTC);
  private static final String CREATE =
      """
      CREATE TABLE t (k INT NOT NULL, s VARCHAR(3) DEFAULT 'abc', n INT,
        at DATETIME(2) DEFAULT CURRENT_TIMESTAMP, day DATE DEFAULT CURRENT_DATE)
      PARTITION BY RANGE(k) (PARTITION p VALUES LESS THAN (100)) DISTRIBUTED BY HASH(k) BUCKETS 2\
      """;

  private final MemoryBudget memory = new MemoryBudget(64 << 20);
  private final TestEngine db = new TestEngine(memory, CLOCK);

  @BeforeEach
  void createTable() {
    db.execute(CREATE);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void fillsDefaultsAndCommitsInOneEntry() {
    int entries = db.log().size();
    try (Load load = begin(null)) {
      append(load, "7");
      assertThat(rowCount()).isZero();
      assertThat(load.commit()).isEqualTo(1);
      assertThat(state(load.label())).isEqualTo(LabelState.VISIBLE);
    }
    assertThat(db.log().size()).isEqualTo(entries + 1);
    assertThat(db.rows("SELECT * FROM t"))
        .containsExactly("7|abc|NULL|2030-05-06 07:08:09.98|2030-05-06");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x          | INVALID_VALUE    | At line 2, column 'k': Cannot convert 'x' to INT
          9999999999 | NUMERIC_OVERFLOW | 9999999999
                     | NULL_NOT_ALLOWED | At line 2, column 'k'
          100        | NO_PARTITION     | At line 2:
          """)
  void aBadValueFailsTheWholeLoad(String value, ErrorCode code, String message) {
    try (Load load = begin("bad")) {
      append(load, "1");
      assertThat(failure(() -> append(load, "2", value)))
          .hasMessageContaining(message)
          .matches(e -> ((SteleException) e).code() == code);
      assertThatThrownBy(load::commit).hasMessageContaining("cannot commit");
    }
    assertNothingIsLeft("bad");
  }

  @Test
  void anAbortRemovesWhatWasAlreadyOnDisk() {
    String[] keys = Collections.nCopies(Batch.MAX_ROWS, "1").toArray(String[]::new);
    try (Load load = begin("big")) {
      while (db.segmentFiles().isEmpty()) {
        append(load, keys);
      }
    }
    assertNothingIsLeft("big");
  }

  @Test
  void checksTheColumnsBeforeTakingTheLabel() {
    assertThat(failure(() -> db.session().beginLoad(TABLE, "l", List.of("k", "z"))).code())
        .isEqualTo(ErrorCode.COLUMN_NOT_FOUND);
    assertThat(failure(() -> db.session().beginLoad(TABLE, "l", List.of("k", "K"))))
        .hasMessageContaining("twice");
    assertThat(failure(() -> db.session().beginLoad(TABLE, "l", List.of("s"))))
        .hasMessageContaining("'k' is NOT NULL and has no default");
    assertThat(state("l")).isEqualTo(LabelState.UNKNOWN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a b", "a/b", "é", "a\n"})
  void refusesAMalformedLabel(String label) {
    assertThat(failure(() -> begin(label)).code()).isEqualTo(ErrorCode.INVALID_LABEL);
  }

  @Test
  void aLabelIsHeldFromTheStartAndFreedByAnAbort() {
    Load first = begin("once");
    LabelExistsException running =
        catchThrowableOfType(LabelExistsException.class, () -> begin("once"));
    assertThat(running.existingJobStatus()).isEqualTo("RUNNING");
    assertThat(state("once")).isEqualTo(LabelState.PREPARE);
    first.close();
    assertThat(state("once")).isEqualTo(LabelState.ABORTED);

    Load second = begin("once");
    first.close();
    assertThat(failure(first::commit)).hasMessageContaining("cannot commit");
    assertThat(state("once")).isEqualTo(LabelState.PREPARE);
    second.commit();
    assertThatThrownBy(() -> begin("once"))
        .hasMessage(
            "Label [once] has already been used, relate to txn [%d], status [VISIBLE]."
                + " This load was skipped.",
            second.transactionId());
  }

  @Test
  void aLabelBelongsToOneTableOfItsDatabase() {
    db.execute(
        "INSERT INTO t WITH LABEL l (k) VALUES (1)",
        "CREATE TABLE u (k INT)",
        "CREATE DATABASE other",
        "CREATE TABLE other.u (k INT)",
        "INSERT INTO other.u WITH LABEL l VALUES (1)");
    assertThat(db.failure("INSERT INTO u WITH LABEL l VALUES (1)").code())
        .isEqualTo(ErrorCode.LABEL_MISMATCH);
    db.execute("DROP TABLE t", CREATE);
    assertThat(failure(() -> begin("l")))
        .hasMessageContaining("a table that has since been dropped");
    db.execute("DROP DATABASE test", "CREATE DATABASE test");
    assertThat(state("l")).isEqualTo(LabelState.UNKNOWN);
  }

  @Test
  void ofManyLoadsUnderOneLabelOneCommits() throws Exception {
    List<Callable<Long>> loads = new ArrayList<>();
    for (int i = 0; i < 160; i++) {
      String label = "race" + i / 8;
      loads.add(() -> commit(label));
    }
    try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
      assertThat(pool.invokeAll(loads))
          .filteredOn(load -> load.state() == Future.State.FAILED)
          .hasSize(140)
          .allMatch(load -> load.exceptionNow() instanceof LabelExistsException);
    }
    assertThat(rowCount()).isEqualTo(20);
  }

  @Test
  void severalThreadsAppendToOneLoad() throws Exception {
    try (Load load = begin(null);
        ExecutorService pool = Executors.newFixedThreadPool(4)) {
      Callable<Object> task = Executors.callable(() -> append(load, "1", "2", "3"));
      pool.invokeAll(Collections.nCopies(200, task));
      assertThat(load.commit()).isEqualTo(600);
    }
    assertThat(db.rows("SELECT sum(k) FROM t")).containsExactly("1200");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitFailsIfItsTabletsWereReplaced(boolean wholeTable) {
    try (Load load = begin("late")) {
      append(load, "1");
      if (wholeTable) {
        db.execute("DROP TABLE t", CREATE);
      } else {
        db.execute(
            "ALTER TABLE t DROP PARTITION p",
            "ALTER TABLE t ADD PARTITION p VALUES LESS THAN (100)");
      }
      assertThat(failure(load::commit).code()).isEqualTo(ErrorCode.CONFLICT);
    }
    assertNothingIsLeft("late");
  }

  @Test
  void anUnknownOutcomeKeepsTheFilesAndTheLabel() {
    db.log().loseNextReply();
    assertThat(failure(() -> commit("unsure")).code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
    assertThat(state("unsure")).isEqualTo(LabelState.PREPARE);

    db.restart(CLOCK);
    assertThat(state("unsure")).isEqualTo(LabelState.VISIBLE);
    assertThat(db.rows("SELECT k FROM t")).containsExactly("1");
  }

  private void assertNothingIsLeft(String label) {
    assertThat(rowCount()).isZero();
    assertThat(db.segmentFiles()).isEmpty();
    assertThat(memory.reserved()).isZero();
    assertThat(state(label)).isEqualTo(LabelState.ABORTED);
  }

  private long rowCount() {
    return Long.parseLong(db.column("SHOW PARTITIONS FROM t", "RowCount").getFirst());
  }

  private Load begin(String label) {
    return db.session().beginLoad(TABLE, label, List.of("k"));
  }

  /** Loads one row, and returns the transaction's id. */
  private long commit(String label) {
    try (Load load = begin(label)) {
      append(load, "1");
      load.commit();
      return load.transactionId();
    }
  }

  private LabelState state(String label) {
    return db.session().labelState("test", label);
  }

  private static void append(Load load, String... keys) {
    VectorBuilder column = VectorBuilder.of(DataType.STRING);
    for (String key : keys) {
      column.append(new Literal(DataType.STRING, key));
    }
    load.append(
        Batch.of(keys.length, List.of(column.build()), new Scratch()),
        List.of(DataType.STRING),
        row -> "line " + (row + 1));
  }

  private static SteleException failure(ThrowingCallable action) {
    return catchThrowableOfType(SteleException.class, action);
  }
}
