package dev.stele.trino.table;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.util.function.Supplier;

/**
 * Gives Stele's failures Trino's error codes: a standard one if it fits, or else STELE_ and ours.
 */
public final class SteleErrors {
  /** Begins a range that no connector of Trino's own uses. */
  private static final int FIRST_CODE = 0x0570_0000;

  private SteleErrors() {}

  public static <T> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (SteleException e) {
      throw translate(e);
    }
  }

  public static void run(Runnable work) {
    try {
      work.run();
    } catch (SteleException e) {
      throw translate(e);
    }
  }

  public static TrinoException translate(SteleException failure) {
    return new TrinoException(code(failure.code()), failure.getMessage(), failure);
  }

  private static ErrorCodeSupplier code(ErrorCode code) {
    return switch (code) {
      case NOT_SUPPORTED -> StandardErrorCode.NOT_SUPPORTED;
      case DATABASE_NOT_FOUND -> StandardErrorCode.SCHEMA_NOT_FOUND;
      case DATABASE_EXISTS -> StandardErrorCode.SCHEMA_ALREADY_EXISTS;
      case TABLE_NOT_FOUND -> StandardErrorCode.TABLE_NOT_FOUND;
      case TABLE_EXISTS -> StandardErrorCode.TABLE_ALREADY_EXISTS;
      case COLUMN_NOT_FOUND -> StandardErrorCode.COLUMN_NOT_FOUND;
      case NUMERIC_OVERFLOW -> StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
      case DIVISION_BY_ZERO -> StandardErrorCode.DIVISION_BY_ZERO;
      case INVALID_VALUE -> StandardErrorCode.INVALID_CAST_ARGUMENT;
      case INVALID_ARGUMENT -> StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
      case NULL_NOT_ALLOWED -> StandardErrorCode.CONSTRAINT_VIOLATION;
      case CONFLICT -> StandardErrorCode.TRANSACTION_CONFLICT;
      case ACCESS_DENIED -> StandardErrorCode.PERMISSION_DENIED;
      case UNAVAILABLE, IO_ERROR, CORRUPT_DATA, UNSUPPORTED_FORMAT, INTERNAL_ERROR, CANCELLED ->
          own(code, ErrorType.EXTERNAL);
      case MEMORY_LIMIT_EXCEEDED, LIMIT_EXCEEDED -> own(code, ErrorType.INSUFFICIENT_RESOURCES);
      // Trino retries no user error, and OUTCOME_UNKNOWN must not be retried.
      default -> own(code, ErrorType.USER_ERROR);
    };
  }

  private static ErrorCodeSupplier own(ErrorCode code, ErrorType type) {
    int number = FIRST_CODE + (code.name().hashCode() & 0xFFFF);
    return () -> new io.trino.spi.ErrorCode(number, "STELE_" + code.name(), type);
  }
}
