package dev.stele.engine.load.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.metadata.Command;
import dev.stele.engine.metadata.DataCommand;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterLabelTest extends ClusterFixture {
  @BeforeEach
  void createTable() {
    create(PLAIN);
  }

  @Test
  void everyNodeKnowsOfARunningLoad() {
    Load first = load(2, "l", "1|1");
    assertThat(refusal(3, "l").existingJobStatus()).isEqualTo("RUNNING");
    assertThat(refusal(1, "l").transactionId()).isEqualTo(first.transactionId());
    assertThat(state(3, "l")).isEqualTo(LabelState.PREPARE);
    first.close();
    assertThat(state(3, "l")).isEqualTo(LabelState.ABORTED);

    load(3, "l", "2|2").commit();
    assertThat(refusal(2, "l").existingJobStatus()).isEqualTo("FINISHED");
    assertThat(state(1, "l")).isEqualTo(LabelState.VISIBLE);
    assertThat(rows(2)).containsExactly("2|2");
    cluster.node(1).execute("CREATE TABLE u (k INT)");
    assertThat(cluster.node(2).failure("INSERT INTO u WITH LABEL l VALUES (1)").code())
        .isEqualTo(ErrorCode.LABEL_MISMATCH);
    assertThat(cluster.node(3).session().labelState(TABLE, "l")).isEqualTo(LabelState.VISIBLE);
    assertFails(
        ErrorCode.LABEL_MISMATCH,
        () -> cluster.node(3).session().labelState(TableName.internal("test", "u"), "l"));
  }

  @Test
  void aNewLeaderLearnsWhoHoldsALabel() {
    try (Load running = load(3, "l", "1|1")) {
      cluster.stop(1);
      assertThat(refusal(2, "l").state()).isEqualTo(LabelState.PREPARE);
      running.commit();
    }
    assertThat(rows(2)).containsExactly("1|1");
  }

  @Test
  void theLabelOfANodeThatDiedOrRestartedIsFree() {
    long lost = load(2, "died").transactionId();
    var _ = load(3, "restarted");
    cluster.restart(3);
    cluster.stop(2);
    assertThat(state(3, "died")).isEqualTo(LabelState.UNKNOWN);
    try (Load again = load(3, "died", "1|1")) {
      assertThat(again.transactionId()).isGreaterThan(lost);
      again.commit();
    }
    load(1, "restarted", "2|2").commit();
    assertThat(rows(3)).containsExactly("1|1", "2|2");
  }

  @Test
  void theStateMachineRefusesALoadThatWakesAfterItsLabelWasTaken() {
    Load paused = load(2, "l", "1|1");
    cluster.network().cutOff(2);
    load(3, "l", "2|2").commit();
    cluster.network().reconnect(2);
    assertThat(assertFails(ErrorCode.LABEL_EXISTS, paused::commit))
        .isInstanceOf(LabelExistsException.class);
    assertThat(state(2, "l")).isEqualTo(LabelState.VISIBLE);
    assertThat(rows(1)).containsExactly("2|2");
  }

  @Test
  void lostMessagesLeakNoLabel() {
    AtomicBoolean first = new AtomicBoolean(true);
    cluster
        .network()
        .tapReplies((_, _, method) -> !method.equals("claim.label") || !first.getAndSet(false));
    cluster.network().tapRequests((_, _, method) -> !method.equals("claim.aborted"));
    load(2, "l", "1|1").close();
    assertThat(first).isFalse();
    load(3, "l", "2|2").commit();
    assertThat(rows(1)).containsExactly("2|2");
  }

  @Test
  void aCutOffNodeDoesNotAnswerFromWhatItKnew() {
    cluster.network().cutOff(3);
    load(1, "l", "1|1").commit();
    assertFails(ErrorCode.UNAVAILABLE, () -> state(3, "l"));
    cluster.log().checkpoint(1);
    cluster.network().reconnect(3);
    assertThat(state(3, "l")).isEqualTo(LabelState.VISIBLE);
  }

  @Test
  void anUnknownOutcomeIsSettledEitherWay() {
    onNext("ChangeRows", () -> Fate.REPLY_LOST);
    assertFails(ErrorCode.OUTCOME_UNKNOWN, load(2, "landed", "1|1")::commit);
    onNext("ChangeRows", () -> Fate.REQUEST_LOST);
    assertFails(ErrorCode.OUTCOME_UNKNOWN, load(2, "lost", "2|2")::commit);
    assertThat(state(3, "lost")).isEqualTo(LabelState.PREPARE);

    cluster.stepUntil(() -> state(3, "lost") == LabelState.ABORTED);
    assertThat(state(3, "landed")).isEqualTo(LabelState.VISIBLE);
    load(3, "lost", "3|3").commit();
    assertThat(rows(2)).containsExactly("1|1", "3|3");
    cluster.node(1).execute("TRUNCATE TABLE t");
    awaitNoFiles();
  }

  @Test
  void anErrorAfterTheLogHasTakenACommitIsNoDefiniteFailure() {
    AtomicBoolean armed = new AtomicBoolean(true);
    cluster
        .node(2)
        .engine()
        .metadata()
        .observe(
            (command, _) -> {
              if (command instanceof DataCommand.ChangeRows && armed.getAndSet(false)) {
                throw new StackOverflowError();
              }
            });
    assertFails(ErrorCode.OUTCOME_UNKNOWN, load(2, "l", "1|1")::commit);
    assertThat(rows(1)).containsExactly("1|1");
  }

  @Test
  void aCommitThatArrivesAfterItWasGivenUpIsRefused() {
    byte[][] delayed = new byte[1][];
    cluster
        .log()
        .tap(
            (_, entry) -> {
              if (!new String(entry, UTF_8).contains("ChangeRows") || delayed[0] != null) {
                return Fate.APPLIED;
              }
              delayed[0] = entry;
              return Fate.REQUEST_LOST;
            });
    assertFails(ErrorCode.OUTCOME_UNKNOWN, load(2, "late", "1|1")::commit);
    cluster.stepUntil(() -> state(3, "late") == LabelState.ABORTED);

    byte[] json = Arrays.copyOfRange(delayed[0], 1, delayed[0].length);
    assertFails(
        ErrorCode.TRANSACTION_ABORTED,
        () -> cluster.node(2).engine().metadata().submit(Json.read(json, Command.class)));
    assertThat(rows(1)).isEmpty();
  }

  @Test
  void ofManyLoadsUnderOneLabelOnAllNodesOneCommits() {
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 6)
            .mapToObj(writer -> inBackground(() -> loadEach(writer % 3 + 1, 20)))
            .toList();
    writers.forEach(CompletableFuture::join);
    assertThat(cluster.node(2).rows("SELECT count(*), count(DISTINCT k) FROM t"))
        .containsExactly("20|20");
  }

  @Test
  void labelsLastThreeDaysWhateverTheClocksRead() {
    load(2, "kept", "1|1").commit();
    for (Duration wrong : List.of(Duration.ofDays(3650), Duration.ofDays(-3650))) {
      cluster.stop(1);
      cluster.node(1).restart(Clock.offset(cluster.clock(), wrong));
      load(1, "at" + wrong.toDays(), "2|2").commit();
      cluster.step();
    }
    cluster.advance(Duration.ofDays(30));
    cluster.step();
    passHours(72);
    assertThat(state(3, "kept")).isEqualTo(LabelState.VISIBLE);
    assertThat(state(3, "at-3650")).isEqualTo(LabelState.VISIBLE);

    passHours(2);
    assertThat(state(3, "at3650")).isEqualTo(LabelState.UNKNOWN);
    load(3, "kept", "3|3").commit();
  }

  private void passHours(int hours) {
    for (int hour = 0; hour < hours; hour += 2) {
      cluster.advance(Duration.ofHours(2));
      cluster.step();
    }
  }

  private void loadEach(long node, int labels) {
    for (int i = 0; i < labels; i++) {
      try {
        load(node, "race" + i, i + "|0").commit();
      } catch (LabelExistsException e) {
        assertThat(e.state()).isIn(LabelState.PREPARE, LabelState.VISIBLE);
      }
    }
  }

  private LabelExistsException refusal(long node, String label) {
    return (LabelExistsException) assertFails(ErrorCode.LABEL_EXISTS, () -> load(node, label));
  }
}
