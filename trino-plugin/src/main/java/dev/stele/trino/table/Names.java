package dev.stele.trino.table;

import dev.stele.api.table.TableName;
import dev.stele.client.SteleClient;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Matches Trino's names, which are in lower case, with Stele's, whose case matters. */
public final class Names {
  private Names() {}

  public static String lower(String name) {
    return name.toLowerCase(Locale.ENGLISH);
  }

  public static SchemaTableName of(TableName name) {
    return new SchemaTableName(name.database(), name.table());
  }

  /** Stele's spelling of a schema's name; empty if there is no such database. */
  public static Optional<String> database(SteleConnection connection, String schema) {
    List<String> databases = connection.call(SteleClient::databases);
    return only(schema, databases.stream().filter(name -> lower(name).equals(schema)).toList());
  }

  /** The only match for a name, if it has any. Fails if it has several. */
  public static <T> Optional<T> only(Object name, List<T> matches) {
    if (matches.size() > 1) {
      throw new TrinoException(
          StandardErrorCode.AMBIGUOUS_NAME,
          "%s is ambiguous: Trino ignores case, and Stele has %s. Rename all but one in Stele"
              .formatted(name, matches));
    }
    return matches.stream().findFirst();
  }
}
