package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Carries one labelled write through failures, so that it commits at most once and the caller is
 * told the truth. Every attempt uses the same label. Immutable.
 *
 * <p>Once an attempt's outcome is unknown, only a commit settles it. A label that is ABORTED or
 * UNKNOWN is safe to send again, but proves nothing: the attempt may yet wake on a paused server.
 */
public final class RetryPolicy {
  public static final int MAX_ATTEMPTS = 4;

  private static final Duration FIRST_RETRY_PAUSE = Duration.ofMillis(200);
  private static final Duration FIRST_POLL_PAUSE = Duration.ofSeconds(1);
  private static final Duration LAST_POLL_PAUSE = Duration.ofSeconds(5);
  private static final Duration POLL_TIME = Duration.ofMinutes(5);

  /** The definite failures that may pass. */
  private static final Set<ErrorCode> PASSING =
      Set.of(ErrorCode.UNAVAILABLE, ErrorCode.CONFLICT, ErrorCode.MEMORY_LIMIT_EXCEEDED);

  private final InstantSource clock;
  private final Sleeper sleeper;
  private final int maxAttempts;

  /** Waits between attempts and between polls. */
  public interface Sleeper {
    /** Throws a {@link SteleException} to give the write up. */
    void sleep(Duration time);
  }

  public RetryPolicy(InstantSource clock, Sleeper sleeper) {
    this(clock, sleeper, MAX_ATTEMPTS);
  }

  private RetryPolicy(InstantSource clock, Sleeper sleeper, int maxAttempts) {
    this.clock = clock;
    this.sleeper = sleeper;
    this.maxAttempts = maxAttempts;
  }

  /** For a write that cannot be sent twice. A lost answer is still resolved by the label. */
  public RetryPolicy withoutResending() {
    return new RetryPolicy(clock, sleeper, 1);
  }

  /**
   * Returns once the label has committed. After OUTCOME_UNKNOWN the write may have committed, or
   * may still; after any other failure it never will. LABEL_EXISTS says that it was skipped because
   * another load has the label.
   *
   * @param attempt sends the write under its label, and throws OUTCOME_UNKNOWN if it cannot tell
   *     what came of that
   * @param state asks for the state of that label
   * @return the answer of the attempt that committed; empty if that was lost
   */
  public <T> Optional<T> run(Supplier<T> attempt, Supplier<LabelState> state) {
    boolean inDoubt = false;
    for (int attempts = 1; ; attempts++) {
      SteleException failure;
      try {
        return Optional.of(attempt.get());
      } catch (RuntimeException e) {
        if (!inDoubt && !(e instanceof SteleException)) {
          throw e;
        }
        failure = SteleException.from(e);
      }
      inDoubt |= failure.code() == ErrorCode.OUTCOME_UNKNOWN;
      if (!inDoubt) {
        recover(failure, attempts, state);
      } else if (resolve(failure, attempts, state)) {
        return Optional.empty();
      }
    }
  }

  /**
   * Takes a step of a transaction. Repeating one is safe and tells more than the label would, so
   * nothing is polled. A failure other than OUTCOME_UNKNOWN says that the step never will be taken.
   */
  <T> T repeat(Supplier<T> step) {
    boolean inDoubt = false;
    try {
      for (int attempts = 1; ; attempts++) {
        try {
          return step.get();
        } catch (SteleException e) {
          inDoubt = (inDoubt || e.code() == ErrorCode.OUTCOME_UNKNOWN) && !settles(e);
          // A label that is taken may be so by the beginning that is in doubt.
          boolean mayPass =
              PASSING.contains(e.code())
                  || e.code() == ErrorCode.OUTCOME_UNKNOWN
                  || (inDoubt && e.code() == ErrorCode.LABEL_EXISTS);
          if (attempts == maxAttempts || !mayPass) {
            throw e;
          }
          pause(attempts);
        }
      }
    } catch (SteleException e) {
      throw inDoubt ? unknown(e) : e;
    }
  }

  /** Whether a step's failure also says what came of its earlier attempts. */
  private static boolean settles(SteleException failure) {
    return failure.code() == ErrorCode.TRANSACTION_ABORTED
        || failure.code() == ErrorCode.TRANSACTION_COMMITTED
        || (failure instanceof LabelExistsException taken && taken.state() != LabelState.PREPARE);
  }

  /** Returns when it is time for another attempt, after none has committed. */
  private void recover(SteleException failure, int attempts, Supplier<LabelState> state) {
    if (failure.code() != ErrorCode.LABEL_EXISTS) {
      pauseOrThrow(failure, attempts);
      return;
    }
    // After the first attempt the holder may be an earlier one, which the server has yet to abort.
    if (attempts == 1 || awaitCommit(state)) {
      throw failure;
    }
    if (attempts == maxAttempts) {
      throw new SteleException(
          ErrorCode.CONFLICT, "Nothing was loaded: a load that failed held the label.", failure);
    }
  }

  /** Whether the label has committed; if not, it is time for another attempt. */
  private boolean resolve(SteleException failure, int attempts, Supplier<LabelState> state) {
    try {
      if (awaitCommit(state)) {
        return true;
      }
      if (failure.code() != ErrorCode.OUTCOME_UNKNOWN && failure.code() != ErrorCode.LABEL_EXISTS) {
        pauseOrThrow(failure, attempts);
      } else if (attempts == maxAttempts) {
        throw failure;
      }
      return false;
    } catch (RuntimeException e) {
      throw unknown(SteleException.from(e));
    }
  }

  private static SteleException unknown(SteleException last) {
    return last.code() == ErrorCode.OUTCOME_UNKNOWN
        ? last
        : new SteleException(
            ErrorCode.OUTCOME_UNKNOWN,
            "The write may or may not have committed. Its answer was lost, and then: "
                + last.getMessage(),
            last);
  }

  private void pauseOrThrow(SteleException failure, int attempts) {
    if (attempts == maxAttempts || !PASSING.contains(failure.code())) {
      throw failure;
    }
    pause(attempts);
  }

  private void pause(int attempts) {
    sleeper.sleep(FIRST_RETRY_PAUSE.multipliedBy(1L << (attempts - 1)));
  }

  /** Polls until the label has committed or is free, and tells which. */
  private boolean awaitCommit(Supplier<LabelState> state) {
    Instant deadline = clock.instant().plus(POLL_TIME);
    Duration pause = FIRST_POLL_PAUSE;
    while (true) {
      String seen;
      try {
        LabelState now = state.get();
        if (!now.isRunning()) {
          return now.isCommitted();
        }
        seen = "It is " + now + ".";
      } catch (SteleException e) {
        if (!PASSING.contains(e.code())) {
          throw e;
        }
        seen = e.getMessage();
      }
      Duration left = Duration.between(clock.instant(), deadline);
      if (left.isNegative() || left.isZero()) {
        throw new SteleException(
            ErrorCode.UNAVAILABLE,
            "The label was not settled in %d minutes. %s".formatted(POLL_TIME.toMinutes(), seen));
      }
      sleeper.sleep(shorter(pause, left));
      pause = shorter(pause.plus(pause.dividedBy(4)), LAST_POLL_PAUSE);
    }
  }

  private static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }
}
