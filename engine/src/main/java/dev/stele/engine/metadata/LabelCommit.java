package dev.stele.engine.metadata;

/**
 * The record that a load has committed.
 *
 * @param timeMillis when it asked to
 */
public record LabelCommit(Transaction transaction, long timeMillis) {
  boolean hasExpired(long nowMillis) {
    return nowMillis - timeMillis > Labels.RETENTION.toMillis();
  }
}
