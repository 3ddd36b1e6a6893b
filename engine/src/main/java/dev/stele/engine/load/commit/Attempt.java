package dev.stele.engine.load.commit;

import dev.stele.api.transaction.AttemptToken;

/**
 * One writer's try at its part of a transaction. Closing it unfinished leaves nothing.
 *
 * @param load takes the rows
 */
public record Attempt(long id, Load load) implements AutoCloseable {
  /** Makes the rows durable, though not visible. After any failure, write another attempt. */
  public AttemptToken finish() {
    return new AttemptToken(load.transactionId(), id, load.commit());
  }

  @Override
  public void close() {
    load.close();
  }
}
