package dev.stele.engine.load.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.table.LabelState;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.transaction.WriteMode;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.TransactionCommand;
import dev.stele.engine.metadata.UserId;
import dev.stele.engine.storage.compaction.ManualClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionsTest extends ClusterFixture {
  private static final TransactionOptions OPTIONS = TransactionOptions.DEFAULT;

  @Test
  void onlyTheNamedAttemptsCountAndOnlyOnce() {
    create(PLAIN);
    TransactionHandle handle = begin(1, "l");
    AttemptToken dropped = write(2, handle, "1|1");
    List<AttemptToken> named = List.of(write(3, handle, "1|1"), write(2, handle, "2|2", "3|3"));
    assertThat(rows(1)).isEmpty();
    assertFails(ErrorCode.LABEL_EXISTS, () -> load(2, "l"));
    assertThat(cluster.node(3).rows("SHOW TRANSACTION FROM test"))
        .containsExactly(handle.id() + "|l|t|PREPARE|root|3600000|3|4");

    on(1).commit(handle, named);
    on(2).commit(handle, named);
    assertThat(rows(3)).containsExactly("1|1", "2|2", "3|3");
    assertThat(state(3, "l")).isEqualTo(LabelState.VISIBLE);
    assertFails(ErrorCode.TRANSACTION_COMMITTED, () -> on(2).commit(handle, List.of(dropped)));
    assertFails(ErrorCode.TRANSACTION_COMMITTED, () -> on(3).abort(handle));
    cluster.node(1).execute("TRUNCATE TABLE t");
    awaitNoFiles();
  }

  @Test
  void aCommitOfAttemptsThatCannotCountFailsAndLeavesItOpen() {
    create(PLAIN);
    TransactionHandle handle = begin(1, "l");
    AttemptToken good = write(2, handle, "1|1");
    AttemptToken foreign = write(2, begin(1, "other"), "2|2");
    try (Attempt unfinished = attempt(3, handle, List.of(), "3|3")) {
      for (AttemptToken bad :
          List.of(good, foreign, new AttemptToken(handle.id(), unfinished.id(), 1))) {
        assertFails(ErrorCode.INVALID_ARGUMENT, () -> on(1).commit(handle, List.of(good, bad)));
      }
      on(3).commit(handle, List.of(good));
      assertFails(ErrorCode.TRANSACTION_COMMITTED, unfinished::finish);
    }
    assertThat(rows(2)).containsExactly("1|1");
  }

  @Test
  void keyedAttemptsMergeAtTheCommitInTheOrderNamed() {
    create(UNIQUE);
    TransactionHandle handle = begin(1, "l");
    AttemptToken early = write(2, handle, "1|1", "2|1");
    AttemptToken late = write(3, handle, "2|2", "3|2");
    load(1, null, "1|0", "4|0").commit();
    on(1).commit(handle, List.of(late, early));
    assertThat(rows(2)).containsExactly("1|1", "2|1", "3|2", "4|0");
  }

  @Test
  void aCommitThatFailsInTheMergeKeepsItsAttempts() {
    create(SUMS);
    load(1, null, "1|2147483647").commit();
    TransactionHandle handle = begin(1, "l");
    List<AttemptToken> attempts = List.of(write(2, handle, "1|1"), write(3, handle, "1|1"));
    assertFails(ErrorCode.NUMERIC_OVERFLOW, () -> on(2).commit(handle, attempts));
    load(1, null, "1|-2147483640").commit();
    cluster.step();
    on(2).commit(handle, attempts);
    assertThat(rows(3)).containsExactly("1|9");
  }

  @Test
  void updatesSomeColumnsAndDeletesKeys() {
    create("(k INT, a INT, b INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2");
    load(1, null, "1|1|1", "2|2|2").commit();
    TransactionHandle partial = on(1).begin(TABLE, OPTIONS.withMode(WriteMode.PARTIAL_ROWS));
    AttemptToken a = attempt(2, partial, List.of("k", "a"), "1|9").finish();
    AttemptToken b = attempt(3, partial, List.of("k", "b"), "1|8").finish();
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> on(1).commit(partial, List.of(a, b)));
    on(1).commit(partial, List.of(a));
    TransactionHandle deleting = on(2).begin(TABLE, OPTIONS.withMode(WriteMode.KEYS_TO_DELETE));
    on(3).commit(deleting, List.of(attempt(1, deleting, List.of("k"), "2").finish()));
    assertThat(rows(2)).containsExactly("1|9|1");
  }

  @Test
  void overwritesPartitionsOrTheTableUnlessTheyChanged() {
    create(
        "(k INT, v INT) PARTITION BY RANGE(k) (PARTITION low VALUES LESS THAN (10),"
            + " PARTITION high VALUES LESS THAN (20)) DISTRIBUTED BY HASH(k) BUCKETS 1");
    load(1, null, "1|0", "11|0").commit();
    TransactionHandle whole = on(1).begin(TABLE, OPTIONS.overwriting());
    TransactionHandle low =
        on(1).begin(TABLE, OPTIONS.intoPartitions(List.of("low")).overwriting());
    load(3, null, "12|0").commit();
    on(3).commit(low, List.of(write(2, low, "2|1")));
    assertThat(rows(1)).containsExactly("2|1", "11|0", "12|0");
    assertFails(ErrorCode.CONFLICT, () -> on(2).commit(whole, List.of()));
    on(2).commit(on(3).begin(TABLE, OPTIONS.overwriting()), List.of());
    assertThat(rows(1)).isEmpty();
  }

  @Test
  void aPreCommittedTransactionSurvivesSweepsRestartsAndItsLeader() {
    create(UNIQUE);
    TransactionHandle handle = begin(1, "l");
    List<AttemptToken> attempts = List.of(write(1, handle, "1|1", "2|2"));
    AttemptToken dropped = write(2, handle, "3|3");
    on(1).preCommit(handle, attempts);
    on(2).preCommit(handle, attempts);
    assertFails(ErrorCode.INVALID_TRANSACTION_STATE, () -> write(2, handle, "4|4"));
    assertFails(ErrorCode.INVALID_TRANSACTION_STATE, () -> on(2).commit(handle, List.of(dropped)));
    cluster.log().checkpoint(1);
    for (long node : cluster.running()) {
      cluster.restart(node);
      cluster.advance(Duration.ofMinutes(5));
      cluster.step();
    }
    cluster.stop(1);
    assertThat(state(2, "l")).isEqualTo(LabelState.PRECOMMITTED);
    on(3).commitPrepared(on(3).find("test", "l"));
    assertThat(rows(2)).containsExactly("1|1", "2|2");
  }

  @Test
  void aWriterThatWakesAfterItsLabelWasReusedChangesNothing() {
    create(PLAIN);
    TransactionHandle old = begin(1, "l");
    AttemptToken staged = write(3, old, "1|1");
    Attempt paused = attempt(2, old, List.of(), "1|1");
    on(3).abort(old);
    assertThat(state(2, "l")).isEqualTo(LabelState.ABORTED);
    TransactionHandle fresh = begin(3, "l");

    assertFails(ErrorCode.TRANSACTION_ABORTED, paused::finish);
    assertFails(ErrorCode.TRANSACTION_ABORTED, () -> on(2).commit(old, List.of(staged)));
    on(2).abort(old);
    awaitNoFiles();
    on(1).commit(fresh, List.of(write(2, fresh, "2|2")));
    assertThat(on(2).state(old)).isEqualTo(LabelState.ABORTED);
    assertThat(rows(1)).containsExactly("2|2");
  }

  @Test
  void theLeaderAbortsWhatIsNotRenewed() {
    create(PLAIN);
    TransactionHandle idle = on(2).begin(TABLE, OPTIONS.withTimeoutSeconds(60));
    TransactionHandle renewed = on(2).begin(TABLE, OPTIONS.withTimeoutSeconds(60));
    on(2).preCommit(idle, List.of(write(3, idle, "1|1")));
    cluster.step();
    cluster.advance(Duration.ofSeconds(59));
    on(3).renew(renewed);
    cluster.step();
    assertThat(on(2).state(idle)).isEqualTo(LabelState.PRECOMMITTED);
    cluster.advance(Duration.ofSeconds(1));
    cluster.step();
    assertThat(assertFails(ErrorCode.TRANSACTION_ABORTED, () -> on(2).renew(idle)))
        .hasMessageContaining("timeout");
    assertThat(on(2).state(renewed)).isEqualTo(LabelState.PREPARE);
    awaitNoFiles();
  }

  @Test
  void settingTheLeadersClockAheadAbortsNothing() {
    create(PLAIN);
    ManualClock wall = new ManualClock();
    cluster.stop(1);
    cluster.node(1).restart(wall);
    TransactionHandle handle = begin(2, "l");
    on(2).preCommit(handle, List.of());
    cluster.step();
    wall.advance(Duration.ofMinutes(90));
    cluster.step();
    assertThat(on(2).state(handle)).isEqualTo(LabelState.PRECOMMITTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE TABLE t", "DROP TABLE t FORCE", "DROP DATABASE test FORCE"})
  void aCommitFailsIfItsTabletsAreGone(String change) {
    create(UNIQUE);
    TransactionHandle handle = begin(1, "l");
    List<AttemptToken> attempts = List.of(write(2, handle, "1|1"));
    Attempt late = attempt(3, handle, List.of(), "2|2");
    cluster.node(1).execute(change);
    cluster.step();
    assertFails(ErrorCode.CONFLICT, late::finish);
    assertFails(ErrorCode.CONFLICT, () -> on(3).commit(handle, attempts));
    on(2).abort(handle);
    awaitNoFiles();
  }

  @Test
  void attemptsFromBeforeAndAfterAnAlterCommitTogether() {
    create(UNIQUE);
    TransactionHandle handle = begin(1, "l");
    AttemptToken before = write(2, handle, "1|1", "2|1");
    cluster
        .node(1)
        .execute(
            "ALTER TABLE t ADD COLUMN w INT DEFAULT '7'", "ALTER TABLE t MODIFY COLUMN v BIGINT");
    on(1).commit(handle, List.of(before, write(3, handle, "2|5000000000|2")));
    assertThat(rows(2)).containsExactly("1|1|7", "2|5000000000|2");
  }

  @Test
  void aStepWhoseAnswerWasLostCanBeRepeated() {
    create(SUMS);
    onNext("Begin", () -> Fate.REPLY_LOST);
    assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> begin(2, "l"));
    cluster.stepUntil(() -> state(3, "l") == LabelState.ABORTED);
    TransactionHandle handle = on(2).begin(TABLE, OPTIONS.withLabel("l"), 42);
    assertThat(on(3).begin(TABLE, OPTIONS.withLabel("l"), 42)).isEqualTo(handle);
    assertFails(ErrorCode.LABEL_EXISTS, () -> begin(3, "l"));

    onNext("Stage", () -> Fate.REPLY_LOST);
    assertFails(ErrorCode.UNAVAILABLE, () -> write(2, handle, "1|1"));
    List<AttemptToken> attempts = List.of(write(2, handle, "1|1"), write(3, handle, "1|2"));
    for (Fate fate : List.of(Fate.REQUEST_LOST, Fate.REPLY_LOST)) {
      onNext("ChangeRows", () -> fate);
      assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> on(2).commit(handle, attempts));
    }
    on(3).commit(handle, attempts);
    cluster.step();
    assertThat(rows(1)).containsExactly("1|3");
    cluster.node(1).execute("TRUNCATE TABLE t");
    awaitNoFiles();
  }

  @Test
  void aNodeThatWasUnsureOfABeginningSparesTheTransactionThatARepeatWasGiven() {
    create(PLAIN);
    onNext("Begin", () -> Fate.REPLY_LOST);
    assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> on(2).begin(TABLE, OPTIONS.withLabel("l"), 42));
    TransactionHandle handle = on(3).begin(TABLE, OPTIONS.withLabel("l"), 42);
    List<AttemptToken> attempts = List.of(write(3, handle, "1|1"));
    cluster.step();
    on(3).commit(handle, attempts);
    assertThat(rows(1)).containsExactly("1|1");
  }

  @Test
  void aRepeatThatComesTooLateToSaveItsTransactionBeginsAnother() {
    create(PLAIN);
    onNext("Begin", () -> Fate.REPLY_LOST);
    assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> on(2).begin(TABLE, OPTIONS.withLabel("l"), 42));
    onNext("Renew", () -> after(cluster::step));
    TransactionHandle handle = on(3).begin(TABLE, OPTIONS.withLabel("l"), 42);
    assertThat(on(1).state(handle)).isEqualTo(LabelState.PREPARE);
  }

  @Test
  void givingUpAfterAPreCommitInDoubtKeepsItOrFreesTheLabel() {
    create(PLAIN);
    for (Fate fate : List.of(Fate.REQUEST_LOST, Fate.REPLY_LOST)) {
      TransactionHandle handle = begin(2, fate.name());
      List<AttemptToken> attempts = List.of(write(2, handle, "1|1"));
      onNext("PreCommit", () -> fate);
      assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> on(2).preCommit(handle, attempts));
      on(2).abandon(handle);
    }
    assertThat(state(3, "REQUEST_LOST")).isEqualTo(LabelState.ABORTED);
    assertThat(state(3, "REPLY_LOST")).isEqualTo(LabelState.PRECOMMITTED);
  }

  @Test
  void ofACommitAndAnotherStepThatRaceOneWins() {
    create(PLAIN);
    TransactionHandle twice = begin(1, "twice");
    List<AttemptToken> attempts = List.of(write(2, twice, "1|1"));
    onNext("ChangeRows", () -> after(() -> on(3).commit(twice, attempts)));
    on(2).commit(twice, attempts);

    TransactionHandle aborted = begin(1, "aborted");
    List<AttemptToken> lost = List.of(write(2, aborted, "2|2"));
    onNext("ChangeRows", () -> after(() -> on(3).abort(aborted)));
    assertFails(ErrorCode.TRANSACTION_ABORTED, () -> on(2).commit(aborted, lost));
    assertThat(rows(1)).containsExactly("1|1");
  }

  @Test
  void nobodyButItsUserMayTouchATransaction() {
    create(PLAIN);
    Metadata metadata = cluster.node(1).engine().metadata();
    Transaction transaction =
        new Transaction(
            Long.MAX_VALUE,
            "l",
            metadata.snapshot().database("test").id(),
            TABLE,
            metadata.snapshot().table(TABLE).descriptor().id());
    OpenTransaction.Terms terms =
        new OpenTransaction.Terms(
            new UserId("other", 1), 0, 60, WriteMode.WHOLE_ROWS, null, null, null, null);
    metadata.submit(new TransactionCommand.Begin(transaction, terms));
    TransactionHandle handle = transaction.handle();

    assertFails(ErrorCode.ACCESS_DENIED, () -> write(2, handle, "1|1"));
    assertFails(ErrorCode.ACCESS_DENIED, () -> on(2).preCommit(handle, List.of()));
    assertFails(ErrorCode.ACCESS_DENIED, () -> on(2).commit(handle, List.of()));
    assertFails(ErrorCode.ACCESS_DENIED, () -> on(2).abort(handle));
    assertFails(ErrorCode.ACCESS_DENIED, () -> on(2).renew(handle));
    assertFails(ErrorCode.ACCESS_DENIED, () -> on(2).begin(TABLE, OPTIONS.withLabel("l"), 0));
  }

  private static Fate after(Runnable rival) {
    rival.run();
    return Fate.APPLIED;
  }
}
