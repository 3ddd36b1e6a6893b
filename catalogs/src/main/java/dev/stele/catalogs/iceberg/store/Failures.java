package dev.stele.catalogs.iceberg.store;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.CatalogDefinition;
import dev.stele.engine.metadata.SecretProperties;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Words the library's failures for one catalog. A service may quote what it was sent, so the
 * catalog's secrets are taken out of each message, and the original is not kept as a cause.
 */
public final class Failures {
  /** Anything shorter would also be found in ordinary words. */
  private static final int SHORTEST_SECRET = 4;

  private final String catalog;
  private final List<String> secrets;

  public Failures(String catalog, Map<String, String> properties) {
    Map<String, String> shown = new CatalogDefinition(catalog, 0, properties, "").shown();
    this.catalog = catalog;
    this.secrets =
        properties.entrySet().stream()
            .filter(each -> !each.getValue().equals(shown.get(each.getKey())))
            .map(Map.Entry::getValue)
            .flatMap(
                secret -> Stream.concat(Stream.of(secret), Arrays.stream(secret.split("[: ]"))))
            .filter(secret -> secret.length() >= SHORTEST_SECRET)
            .toList();
  }

  /**
   * Takes a step.
   *
   * @param action such as "list databases"
   */
  public <T> T during(String action, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      throw of(action, e);
    }
  }

  /** The same for a step that has no result. */
  public void run(String action, Runnable step) {
    during(
        action,
        () -> {
          step.run();
          return action;
        });
  }

  public SteleException of(String action, RuntimeException failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      // What made an outcome unknown must not pass for a definite failure.
      if (cause instanceof SteleException known
          && (known.code() == ErrorCode.OUTCOME_UNKNOWN
              || !(failure instanceof CommitStateUnknownException))) {
        return known;
      }
      root = cause;
    }
    String reason = String.valueOf(failure.getMessage());
    if (root.getMessage() != null && !reason.contains(root.getMessage())) {
      reason += ": " + root.getMessage();
    }
    for (String secret : secrets) {
      reason = reason.replace(secret, SecretProperties.HIDDEN);
    }
    return new SteleException(
        code(failure), "Cannot %s in catalog '%s': %s".formatted(action, catalog, reason));
  }

  private static ErrorCode code(RuntimeException failure) {
    return switch (failure) {
      case NoSuchNamespaceException _ -> ErrorCode.DATABASE_NOT_FOUND;
      case NoSuchTableException _ -> ErrorCode.TABLE_NOT_FOUND;
      case AlreadyExistsException _ -> ErrorCode.TABLE_EXISTS;
      case NamespaceNotEmptyException _ -> ErrorCode.INVALID_STATEMENT;
      case NotAuthorizedException _, ForbiddenException _ -> ErrorCode.ACCESS_DENIED;
      case CommitFailedException _ -> ErrorCode.CONFLICT;
      case CommitStateUnknownException _ -> ErrorCode.OUTCOME_UNKNOWN;
      case ValidationException _, IllegalArgumentException _ -> ErrorCode.INVALID_ARGUMENT;
      case UnsupportedOperationException _ -> ErrorCode.NOT_SUPPORTED;
      default -> ErrorCode.IO_ERROR;
    };
  }
}
