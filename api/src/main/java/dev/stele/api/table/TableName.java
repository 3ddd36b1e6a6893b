package dev.stele.api.table;

/** The full name of a table. */
public record TableName(String catalog, String database, String table) {
  /** The catalog of Stele's own tables. */
  public static final String INTERNAL = "internal";

  public static TableName internal(String database, String table) {
    return new TableName(INTERNAL, database, table);
  }

  @Override
  public String toString() {
    return (catalog.equals(INTERNAL) ? "" : catalog + ".") + database + "." + table;
  }
}
