package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.transaction.AttemptToken;

/**
 * One writer's try at its part of a transaction. Closing it unfinished leaves nothing.
 *
 * @param load takes the rows
 */
public record Attempt(long id, Load load) implements AutoCloseable {
  /** Makes the rows durable, though not visible. After any failure, write another attempt. */
  public AttemptToken finish() {
    try {
      return new AttemptToken(load.transactionId(), id, load.commit());
    } catch (SteleException e) {
      // Whether or not the log has it, an attempt whose token nobody has can never count.
      throw e.code() != ErrorCode.OUTCOME_UNKNOWN
          ? e
          : new SteleException(
              ErrorCode.UNAVAILABLE, "The log did not confirm the rows. Write them again.", e);
    }
  }

  @Override
  public void close() {
    load.close();
  }
}
