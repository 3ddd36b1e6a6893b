package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLRecoverableException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.Supplier;

/** Stele's errors as JDBC's, and the errors of misusing JDBC. */
final class SqlErrors {
  private SqlErrors() {}

  static <T> T translate(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (SteleException e) {
      throw of(e);
    }
  }

  /** The subclass that JDBC prescribes for the SQLSTATE. */
  static SQLException of(SteleException failure) {
    String message =
        failure.getMessage()
            + (failure.code() == ErrorCode.LABEL_EXISTS ? " The write was skipped." : "");
    String state = failure.code().sqlState();
    if (failure.code() == ErrorCode.OUTCOME_UNKNOWN) {
      // Not a rollback, which a framework would take as a reason to write the rows again.
      return new SQLException(message, state, failure);
    }
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLRecoverableException(message, state, failure);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, failure);
      case "22" -> new SQLDataException(message, state, failure);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, failure);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state, failure);
      case "40" -> new SQLTransactionRollbackException(message, state, failure);
      case "42" -> new SQLSyntaxErrorException(message, state, failure);
      default -> new SQLException(message, state, failure);
    };
  }

  static SQLException of(ErrorCode code, String message) {
    return of(new SteleException(code, message));
  }

  static SQLException invalidArgument(String message) {
    return of(ErrorCode.INVALID_ARGUMENT, message);
  }

  static SQLException wrongState(String message) {
    return new SQLException(message, "HY010");
  }

  static void requireNotNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw invalidArgument("The " + what + " cannot be negative, but is " + value);
    }
  }

  /** Turns a position that counts from 1 into one that counts from 0. */
  static int index(int position, int count, String what) throws SQLException {
    if (position < 1 || position > count) {
      throw new SQLException(
          "There is no " + what + " " + position + ": they count from 1 to " + count, "07009");
    }
    return position - 1;
  }
}
