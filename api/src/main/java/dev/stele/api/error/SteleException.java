package dev.stele.api.error;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A failed request. The message says what was expected, what was found and what to do. */
public class SteleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  public SteleException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public SteleException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Returns the failure itself if it is a Stele one, and otherwise wraps it as internal. */
  public static SteleException from(Throwable failure) {
    return failure instanceof SteleException known
        ? known
        : new SteleException(ErrorCode.INTERNAL_ERROR, "Internal error: " + failure, failure);
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
