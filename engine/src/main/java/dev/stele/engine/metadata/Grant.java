package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A privilege on some names, whether or not anything has them. A null part stands for any. */
public record Grant(
    Privilege privilege,
    @Nullable String catalog,
    @Nullable String database,
    @Nullable String table) {
  public Grant {
    if ((catalog == null && database != null) || (database == null && table != null)) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT, "Only the last parts of a name can be *, as in shop.*");
    }
    if (privilege == Privilege.ADMIN && catalog != null) {
      throw new SteleException(ErrorCode.INVALID_STATEMENT, "ADMIN_PRIV is granted on *.*.*");
    }
  }

  public static Grant on(Privilege privilege, TableName name) {
    return new Grant(privilege, name.catalog(), name.database(), name.table());
  }

  /** Whether its names include all of the other's. */
  public boolean spans(Grant other) {
    return (catalog == null || catalog.equals(other.catalog))
        && (database == null || database.equals(other.database))
        && (table == null || table.equals(other.table));
  }

  /** The names, as GRANT takes them. */
  public String target() {
    return Stream.of(catalog, database, table)
        .map(part -> part == null ? "*" : '`' + part.replace("`", "``") + '`')
        .collect(Collectors.joining("."));
  }
}
