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

  /** Returns a Stele failure itself, and wraps any other: as internal, unless the heap was full. */
  public static SteleException from(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return new SteleException(
          ErrorCode.MEMORY_LIMIT_EXCEEDED,
          "The work needs more memory than is free. Use shorter values or fewer columns, run less at"
              + " once, or start the server with a larger --memory.",
          failure);
    }
    return failure instanceof SteleException known
        ? known
        : new SteleException(ErrorCode.INTERNAL_ERROR, "Internal error: " + failure, failure);
  }

  /** The refusal of what a transaction of INSERTs could not roll back, or would get wrong. */
  public static SteleException notInTransaction(String what) {
    return new SteleException(
        ErrorCode.NOT_SUPPORTED,
        "A transaction cannot hold " + what + ". End it first, or turn on autocommit.");
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
