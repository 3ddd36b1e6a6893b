package dev.stele.engine.cluster;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import org.jspecify.annotations.Nullable;

/** The UNAVAILABLE of a call whose handler surely never ran, such as one to a closed port. */
public final class NotDeliveredException extends SteleException {
  private static final long serialVersionUID = 1L;

  public NotDeliveredException(String message, @Nullable Throwable cause) {
    super(ErrorCode.UNAVAILABLE, message, cause);
  }
}
