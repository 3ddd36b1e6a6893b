package dev.stele.jdbc;

import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.ListedTable;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.client.JdbcType;
import dev.stele.client.NamePattern;
import dev.stele.client.SteleClient;
import dev.stele.client.TypeInfo;
import dev.stele.client.Version;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.jdbc.defaults.DialectFacts;
import dev.stele.jdbc.defaults.DriverFacts;
import dev.stele.jdbc.defaults.LimitFacts;
import dev.stele.jdbc.defaults.SelfWrapper;
import dev.stele.jdbc.defaults.SqlFacts;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the catalogs, their databases as schemas, and their tables, views and columns. */
public final class SteleDatabaseMetaData extends AbsentObjects
    implements SqlFacts, DialectFacts, DriverFacts, LimitFacts, SelfWrapper {
  private final SteleConnection connection;
  private final String url;
  private final String user;

  SteleDatabaseMetaData(SteleConnection connection, String url, String user) {
    this.connection = connection;
    this.url = url;
    this.user = user;
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    Listing listing = new Listing("TABLE_CAT");
    for (String catalog : connection.ask(client -> client.catalog().catalogs())) {
      listing.add(Map.of("TABLE_CAT", catalog));
    }
    return listing.build();
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern)
      throws SQLException {
    Listing listing = new Listing("TABLE_SCHEM TABLE_CATALOG");
    connection
        .ask(client -> client.catalog().databases(catalog, schemaPattern))
        .forEach(
            (name, databases) ->
                databases.forEach(
                    database ->
                        listing.add(Map.of("TABLE_SCHEM", database, "TABLE_CATALOG", name))));
    return listing.build();
  }

  @Override
  public ResultSet getTableTypes() {
    Listing listing = new Listing("TABLE_TYPE");
    for (ListedTable.Kind kind : ListedTable.Kind.values()) {
      listing.add(Map.of("TABLE_TYPE", kind.label()));
    }
    return listing.build();
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      String @Nullable [] types)
      throws SQLException {
    Listing listing =
        new Listing(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION
            """);
    List<ListedTable> found = new ArrayList<>(listed(catalog, schemaPattern, tablePattern, false));
    found.sort(Comparator.comparing(ListedTable::kind));
    for (ListedTable each : found) {
      if (types == null || Arrays.asList(types).contains(each.kind().label())) {
        Map<String, Object> row = KeyListings.rowOf(each.table());
        row.put("TABLE_TYPE", each.kind().label());
        row.put("REMARKS", each.table().comment());
        listing.add(row);
      }
    }
    return listing.build();
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern)
      throws SQLException {
    Listing listing =
        new Listing(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE
            #BUFFER_LENGTH #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF
            #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE
            SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE IS_AUTOINCREMENT
            IS_GENERATEDCOLUMN
            """);
    Predicate<String> wanted =
        NamePattern.of(columnPattern == null ? null : columnPattern.toLowerCase(Locale.ROOT));
    for (TableDescriptor table : tables(catalog, schemaPattern, tablePattern, true)) {
      for (int i = 0; i < table.visibleColumns().size(); i++) {
        if (wanted.test(table.columns().get(i).name().toLowerCase(Locale.ROOT))) {
          listing.add(columnRow(table, i));
        }
      }
    }
    return listing.build();
  }

  @Override
  public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return keys(catalog, schema, table).primaryKeys();
  }

  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog, @Nullable String schema, String table, int scope, boolean nullable)
      throws SQLException {
    return keys(catalog, schema, table).rowIdentifiers();
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return keys(catalog, schema, table).indexes(unique);
  }

  @Override
  public ResultSet getTypeInfo() {
    Listing listing =
        new Listing(
            """
            TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE
            ?CASE_SENSITIVE #SEARCHABLE ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT
            LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB #NUM_PREC_RADIX
            """);
    TypeInfo.rows().forEach(listing::add);
    return listing.build();
  }

  @Override
  public String getSearchStringEscape() {
    return String.valueOf(NamePattern.ESCAPE);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return url;
  }

  @Override
  public String getUserName() {
    return user;
  }

  @Override
  public String getDatabaseProductVersion() throws SQLException {
    return connection.ask(SteleClient::serverVersion).text();
  }

  @Override
  public int getDatabaseMajorVersion() throws SQLException {
    return connection.ask(SteleClient::serverVersion).major();
  }

  @Override
  public int getDatabaseMinorVersion() throws SQLException {
    return connection.ask(SteleClient::serverVersion).minor();
  }

  @Override
  public String getDriverVersion() {
    return Version.CURRENT.text();
  }

  @Override
  public int getDriverMajorVersion() {
    return Version.CURRENT.major();
  }

  @Override
  public int getDriverMinorVersion() {
    return Version.CURRENT.minor();
  }

  private KeyListings keys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return new KeyListings(
        tables(catalog, schema, null, false).stream()
            .filter(found -> found.name().table().equals(table))
            .filter(found -> schema == null || found.name().database().equals(schema))
            .toList());
  }

  private List<TableDescriptor> tables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      boolean withColumns)
      throws SQLException {
    return listed(catalog, schemaPattern, tablePattern, withColumns).stream()
        .map(ListedTable::table)
        .toList();
  }

  private List<ListedTable> listed(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      boolean withColumns)
      throws SQLException {
    return connection.ask(
        client -> client.catalog().tables(catalog, schemaPattern, tablePattern, withColumns));
  }

  private static Map<String, Object> columnRow(TableDescriptor table, int index) {
    ColumnDescriptor column = table.columns().get(index);
    DataType type = column.type();
    Map<String, Object> row = KeyListings.rowOf(table);
    row.put("COLUMN_NAME", column.name());
    row.put("DATA_TYPE", JdbcType.of(type).code());
    row.put("TYPE_NAME", JdbcType.name(type));
    row.put("COLUMN_SIZE", type.displaySize());
    if (type.kind().isText()) {
      row.put("CHAR_OCTET_LENGTH", type.displaySize());
    } else if (!type.kind().isFloatingPoint() && !type.kind().isNested()) {
      row.put("DECIMAL_DIGITS", ArrowTypes.scale(type));
    }
    if (type.kind().isNumeric()) {
      row.put("NUM_PREC_RADIX", 10);
    }
    if (column.defaultValue() instanceof ColumnDefault.Constant constant) {
      row.put("COLUMN_DEF", constant.value().toString());
    } else if (column.defaultValue() != null) {
      row.put("COLUMN_DEF", type.kind() == TypeKind.DATE ? "CURRENT_DATE" : "CURRENT_TIMESTAMP");
    }
    row.put("NULLABLE", column.nullable() ? columnNullable : columnNoNulls);
    row.put("IS_NULLABLE", column.nullable() ? "YES" : "NO");
    row.put("REMARKS", column.comment());
    row.put("ORDINAL_POSITION", index + 1);
    row.put("IS_AUTOINCREMENT", "NO");
    row.put("IS_GENERATEDCOLUMN", "NO");
    return row;
  }
}
