package dev.stele.api.table;

import java.util.Objects;

/**
 * A stored query. It shares its names with the tables of its database.
 *
 * @param dialect names the engine that can run the SQL, such as {@code trino}
 * @param context whatever else that engine needs to run it, in a form of its own
 */
public record ViewDescriptor(TableName name, String dialect, String sql, String context) {
  public ViewDescriptor {
    Objects.requireNonNull(name);
    Objects.requireNonNull(dialect);
    Objects.requireNonNull(sql);
    Objects.requireNonNull(context);
  }

  public ViewDescriptor withName(TableName newName) {
    return new ViewDescriptor(newName, dialect, sql, context);
  }
}
