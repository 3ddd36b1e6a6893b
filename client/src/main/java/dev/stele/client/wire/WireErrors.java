package dev.stele.client.wire;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A failure as the end of a gRPC call: a status, and trailers with Stele's code and SQLSTATE. */
public final class WireErrors {
  private static final Metadata.Key<String> CODE =
      Metadata.Key.of("stele-error-code", Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> SQL_STATE =
      Metadata.Key.of("stele-sqlstate", Metadata.ASCII_STRING_MARSHALLER);

  /** Clients refuse trailers over 8 KB, and a character may take nine bytes in them. */
  private static final int MAX_DESCRIPTION_CHARS = 800;

  private WireErrors() {}

  public static Status status(SteleException failure) {
    Status status =
        switch (failure.code()) {
          case DATABASE_NOT_FOUND, TABLE_NOT_FOUND, TRANSACTION_NOT_FOUND -> Status.NOT_FOUND;
          case DATABASE_EXISTS, TABLE_EXISTS, LABEL_EXISTS -> Status.ALREADY_EXISTS;
          case NOT_SUPPORTED -> Status.UNIMPLEMENTED;
          case CONFLICT, TRANSACTION_ABORTED -> Status.ABORTED;
          case TRANSACTION_COMMITTED, INVALID_TRANSACTION_STATE -> Status.FAILED_PRECONDITION;
          case OUTCOME_UNKNOWN -> Status.UNKNOWN;
          case AUTHENTICATION_FAILED -> Status.UNAUTHENTICATED;
          case ACCESS_DENIED -> Status.PERMISSION_DENIED;
          case MEMORY_LIMIT_EXCEEDED, LIMIT_EXCEEDED -> Status.RESOURCE_EXHAUSTED;
          case CANCELLED -> Status.CANCELLED;
          case UNAVAILABLE -> Status.UNAVAILABLE;
          case CORRUPT_DATA -> Status.DATA_LOSS;
          case IO_ERROR, UNSUPPORTED_FORMAT, INTERNAL_ERROR -> Status.INTERNAL;
          default -> Status.INVALID_ARGUMENT;
        };
    String message = failure.getMessage();
    return status.withDescription(
        message.length() <= MAX_DESCRIPTION_CHARS
            ? message
            : message.substring(0, MAX_DESCRIPTION_CHARS) + "...");
  }

  public static Metadata trailers(SteleException failure) {
    Metadata trailers = new Metadata();
    trailers.put(CODE, failure.code().name());
    trailers.put(SQL_STATE, failure.code().sqlState());
    return trailers;
  }

  /** Whether the server itself ended the call, and so has said what came of it. */
  public static boolean isFromServer(Metadata trailers) {
    return trailers.containsKey(CODE);
  }

  /** The server's own error if it sent one; otherwise the connection's, as UNAVAILABLE. */
  public static SteleException failure(Status status, Metadata trailers, String server) {
    String code = trailers.get(CODE);
    String message = Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
    if (code != null) {
      return failure(code, message);
    }
    Throwable cause = status.getCause();
    return new SteleException(
        ErrorCode.UNAVAILABLE,
        "No answer from a Stele server at " + server + ": " + describe(cause, message),
        cause);
  }

  /** A code that only a newer server knows becomes INTERNAL_ERROR. */
  static SteleException failure(String code, String message) {
    return LabelExistsException.recognize(
        new SteleException(
            Arrays.stream(ErrorCode.values())
                .filter(known -> known.name().equals(code))
                .findAny()
                .orElse(ErrorCode.INTERNAL_ERROR),
            message));
  }

  private static String describe(@Nullable Throwable cause, String otherwise) {
    return cause == null ? otherwise : Objects.requireNonNullElse(cause.getMessage(), otherwise);
  }
}
