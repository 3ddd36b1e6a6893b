package dev.stele.client;

import static dev.stele.api.error.ErrorCode.CANCELLED;
import static dev.stele.api.error.ErrorCode.CONFLICT;
import static dev.stele.api.error.ErrorCode.DATABASE_NOT_FOUND;
import static dev.stele.api.error.ErrorCode.INVALID_VALUE;
import static dev.stele.api.error.ErrorCode.LABEL_EXISTS;
import static dev.stele.api.error.ErrorCode.LABEL_MISMATCH;
import static dev.stele.api.error.ErrorCode.OUTCOME_UNKNOWN;
import static dev.stele.api.error.ErrorCode.TRANSACTION_ABORTED;
import static dev.stele.api.error.ErrorCode.UNAVAILABLE;
import static dev.stele.api.table.LabelState.ABORTED;
import static dev.stele.api.table.LabelState.COMMITTED;
import static dev.stele.api.table.LabelState.PRECOMMITTED;
import static dev.stele.api.table.LabelState.PREPARE;
import static dev.stele.api.table.LabelState.UNKNOWN;
import static dev.stele.api.table.LabelState.VISIBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
  private static final String ANSWERED = "answered";
  private static final String COMMITTED_UNHEARD = "committed, answer lost";

  private Instant now = Instant.EPOCH;
  private final List<Duration> pauses = new ArrayList<>();
  private RetryPolicy policy = new RetryPolicy(() -> now, this::sleep);
  private int sent;
  private int polled;

  @Test
  void aDefiniteFailureThatMayPassIsRetriedWithoutPolling() {
    assertThat(run(List.of(UNAVAILABLE, CONFLICT, ANSWERED), List.of())).isEqualTo(ANSWERED);
    assertCalls(3, 0);
  }

  @Test
  void retriesAreBoundedAndEndInTheDefiniteFailure() {
    assertThat(run(List.of(UNAVAILABLE), List.of())).isEqualTo(UNAVAILABLE);
    assertCalls(RetryPolicy.MAX_ATTEMPTS, 0);
  }

  @Test
  void badDataIsNotRetried() {
    for (ErrorCode code : List.of(INVALID_VALUE, LABEL_MISMATCH, CANCELLED)) {
      assertThat(run(List.of(code), List.of())).isEqualTo(code);
      assertCalls(1, 0);
    }
  }

  @Test
  void aLostAnswerIsNotResentOnceTheLabelHasCommitted() {
    for (LabelState state : List.of(COMMITTED, VISIBLE)) {
      assertThat(run(List.of(OUTCOME_UNKNOWN), List.of(state))).isEqualTo(COMMITTED_UNHEARD);
      assertCalls(1, 1);
    }
  }

  @Test
  void aLostAnswerIsResentOnceTheLabelIsFree() {
    for (LabelState state : List.of(ABORTED, UNKNOWN)) {
      assertThat(run(List.of(OUTCOME_UNKNOWN, ANSWERED), List.of(state))).isEqualTo(ANSWERED);
      assertCalls(2, 1);
    }
  }

  @Test
  void aPendingOrUnreachableLabelIsPolledUntilItIsSettled() {
    assertThat(run(List.of(OUTCOME_UNKNOWN), List.of(PREPARE, UNAVAILABLE, PRECOMMITTED, VISIBLE)))
        .isEqualTo(COMMITTED_UNHEARD);
    assertCalls(1, 4);
  }

  @Test
  void aLabelThatIsNeverSettledFailsAfterFiveMinutesWithoutResending() {
    for (Object answer : List.of(PREPARE, PRECOMMITTED, UNAVAILABLE)) {
      assertThat(run(List.of(OUTCOME_UNKNOWN), List.of(answer))).isEqualTo(OUTCOME_UNKNOWN);
      assertThat(sent).isEqualTo(1);
      assertThat(pauses.stream().reduce(Duration.ZERO, Duration::plus)).hasMinutes(5);
      assertThat(pauses.subList(0, pauses.size() - 1))
          .isSorted()
          .startsWith(Duration.ofSeconds(1))
          .endsWith(Duration.ofSeconds(5));
    }
  }

  @Test
  void aLabelThatIsTakenAtTheFirstAttemptMeansThatTheLoadWasSkipped() {
    assertThat(run(List.of(LABEL_EXISTS), List.of(VISIBLE))).isEqualTo(LABEL_EXISTS);
    assertCalls(1, 0);
  }

  @Test
  void aLabelThatIsTakenAfterALostAnswerIsResolved() {
    assertThat(run(List.of(OUTCOME_UNKNOWN, LABEL_EXISTS), List.of(UNKNOWN, PREPARE, VISIBLE)))
        .isEqualTo(COMMITTED_UNHEARD);
    assertCalls(2, 3);
    assertThat(
            run(
                List.of(OUTCOME_UNKNOWN, LABEL_EXISTS, ANSWERED),
                List.of(UNKNOWN, PREPARE, ABORTED)))
        .isEqualTo(ANSWERED);
    assertCalls(3, 3);
  }

  @Test
  void aLabelThatIsTakenAfterADefiniteFailureIsNeverOurCommit() {
    assertThat(run(List.of(UNAVAILABLE, LABEL_EXISTS, ANSWERED), List.of(PREPARE, ABORTED)))
        .isEqualTo(ANSWERED);
    assertThat(run(List.of(UNAVAILABLE, LABEL_EXISTS), List.of(PREPARE, VISIBLE)))
        .isEqualTo(LABEL_EXISTS);
    // LABEL_EXISTS would let the caller think that its rows were there.
    assertThat(run(List.of(UNAVAILABLE, LABEL_EXISTS), List.of(ABORTED))).isEqualTo(CONFLICT);
    assertThat(run(List.of(UNAVAILABLE, LABEL_EXISTS), List.of(PREPARE))).isEqualTo(UNAVAILABLE);
  }

  @Test
  void noFailureIsDefiniteAfterALostAnswer() {
    for (Object later :
        List.of(UNAVAILABLE, INVALID_VALUE, LABEL_EXISTS, new IllegalStateException("source"))) {
      assertThat(run(List.of(OUTCOME_UNKNOWN, later), List.of(ABORTED))).isEqualTo(OUTCOME_UNKNOWN);
    }
    assertThat(run(List.of(OUTCOME_UNKNOWN), List.of(DATABASE_NOT_FOUND)))
        .isEqualTo(OUTCOME_UNKNOWN);
    assertCalls(1, 1);
  }

  @Test
  void aLateCommitOfALostAttemptOutweighsALaterFailure() {
    assertThat(run(List.of(OUTCOME_UNKNOWN, INVALID_VALUE), List.of(UNKNOWN, VISIBLE)))
        .isEqualTo(COMMITTED_UNHEARD);
  }

  @Test
  void givingUpWhilePollingLeavesTheOutcomeUnknown() {
    policy =
        new RetryPolicy(
            () -> now,
            time -> {
              throw new SteleException(CANCELLED, "cancelled");
            });
    assertThat(run(List.of(OUTCOME_UNKNOWN), List.of(PREPARE))).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(run(List.of(UNAVAILABLE), List.of())).isEqualTo(CANCELLED);
  }

  @Test
  void aWriteThatCannotBeResentIsStillResolved() {
    policy = policy.withoutResending();
    assertThat(run(List.of(UNAVAILABLE, ANSWERED), List.of())).isEqualTo(UNAVAILABLE);
    assertThat(run(List.of(OUTCOME_UNKNOWN), List.of(VISIBLE))).isEqualTo(COMMITTED_UNHEARD);
    assertThat(run(List.of(OUTCOME_UNKNOWN, ANSWERED), List.of(ABORTED)))
        .isEqualTo(OUTCOME_UNKNOWN);
    assertCalls(1, 1);
  }

  @Test
  void theOutcomeIsUnknownExactlyWhenAnAttemptIsLeftInDoubt() {
    Random random = new Random(1);
    List<Object> answers =
        List.of(ANSWERED, UNAVAILABLE, OUTCOME_UNKNOWN, LABEL_EXISTS, INVALID_VALUE);
    List<Object> states = List.of(PREPARE, ABORTED, UNKNOWN, VISIBLE, UNAVAILABLE);
    for (int i = 0; i < 2000; i++) {
      List<Object> attempts = random.ints(5, 0, 5).mapToObj(answers::get).toList();
      List<Object> polls = random.ints(6, 0, 5).mapToObj(states::get).toList();
      Object outcome = run(attempts, polls);
      assertThat(sent).isBetween(1, RetryPolicy.MAX_ATTEMPTS);
      if (!outcome.equals(ANSWERED)) {
        assertThat(outcome == OUTCOME_UNKNOWN || outcome.equals(COMMITTED_UNHEARD))
            .as("%s, polling %s", attempts, polls)
            .isEqualTo(attempts.subList(0, sent).contains(OUTCOME_UNKNOWN));
      }
    }
  }

  @Test
  void aStepOfATransactionIsRepeatedUntilAnAnswerSettlesIt() {
    Object committed = new LabelExistsException("l", 1, VISIBLE);
    Object running = new LabelExistsException("l", 1, PREPARE);
    assertThat(repeat(UNAVAILABLE, committed)).isEqualTo(LABEL_EXISTS);
    assertThat(repeat(UNAVAILABLE, running)).isEqualTo(LABEL_EXISTS);
    assertThat(repeat(OUTCOME_UNKNOWN, committed)).isEqualTo(LABEL_EXISTS);
    assertThat(repeat(OUTCOME_UNKNOWN, TRANSACTION_ABORTED)).isEqualTo(TRANSACTION_ABORTED);
    assertThat(repeat(UNAVAILABLE)).isEqualTo(UNAVAILABLE);
    for (Object later : List.of(UNAVAILABLE, INVALID_VALUE, running)) {
      assertThat(repeat(OUTCOME_UNKNOWN, later)).isEqualTo(OUTCOME_UNKNOWN);
    }
    assertThat(repeat(OUTCOME_UNKNOWN, running, ANSWERED)).isEqualTo(ANSWERED);
    assertThat(pauses).hasSize(2);
  }

  private Object repeat(Object... answers) {
    sent = 0;
    pauses.clear();
    try {
      return policy.repeat(() -> play(List.of(answers), sent++));
    } catch (SteleException e) {
      return e.code();
    }
  }

  /** Plays scripts whose last steps repeat, and returns the result or the failure's code. */
  private Object run(List<Object> attempts, List<Object> states) {
    sent = 0;
    polled = 0;
    pauses.clear();
    try {
      return policy
          .run(() -> play(attempts, sent++), () -> (LabelState) play(states, polled++))
          .orElse(COMMITTED_UNHEARD);
    } catch (SteleException e) {
      return e.code();
    }
  }

  private static Object play(List<Object> script, int call) {
    Object step = script.get(Math.min(call, script.size() - 1));
    if (step instanceof ErrorCode code) {
      throw new SteleException(code, "scripted");
    }
    if (step instanceof RuntimeException failure) {
      throw failure;
    }
    return step;
  }

  private void sleep(Duration time) {
    pauses.add(time);
    now = now.plus(time);
  }

  private void assertCalls(int attempts, int polls) {
    assertThat(List.of(sent, polled)).containsExactly(attempts, polls);
  }
}
