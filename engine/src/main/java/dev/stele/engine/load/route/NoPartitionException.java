package dev.stele.engine.load.route;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/** A row belongs to no partition. The message names its values; the caller adds its number. */
public final class NoPartitionException extends SteleException {
  private static final long serialVersionUID = 1L;

  private final int row;

  NoPartitionException(String message, int row) {
    super(ErrorCode.NO_PARTITION, message);
    this.row = row;
  }

  /** The first such row of the batch, from 0. */
  public int row() {
    return row;
  }
}
