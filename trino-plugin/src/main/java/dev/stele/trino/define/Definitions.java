package dev.stele.trino.define;

import dev.stele.api.expression.Variable;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.client.Transactions;
import dev.stele.trino.table.Names;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleConnection;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Creates, changes and drops schemas and tables. Each change is one atomic step in Stele. */
public final class Definitions {
  private final SteleConnection connection;

  public Definitions(SteleConnection connection) {
    this.connection = connection;
  }

  public void createSchema(String schema) {
    execute("CREATE DATABASE " + Sql.name(schema));
  }

  /** Whatever it has goes with it, to Stele's recycle bin. */
  public void dropSchema(String schema) {
    execute("DROP DATABASE " + Sql.name(database(connection, schema)));
  }

  public void renameSchema(String schema, String newName) {
    String database = database(connection, schema);
    connection.run(client -> client.catalog().renameDatabase(database, newName));
  }

  /** The statement for a table whose column types are those of a query. */
  public String declarationForQuery(ConnectorTableMetadata table) {
    return statement(table, SteleTypes::holding);
  }

  public void createTable(ConnectorTableMetadata table, SaveMode mode) {
    String sql = statement(table, SteleTypes::declared);
    if (mode == SaveMode.REPLACE) {
      connection.run(
          client -> {
            Transactions transactions = client.transactions();
            transactions.commit(
                transactions.beginCreation(sql, true, TransactionOptions.DEFAULT), List.of());
          });
    } else {
      execute(mode == SaveMode.IGNORE ? sql.replaceFirst("TABLE", "TABLE IF NOT EXISTS") : sql);
    }
  }

  public void dropTable(TableDescriptor table) {
    execute("DROP TABLE " + Sql.name(table.name()));
  }

  public void truncate(TableDescriptor table) {
    execute("TRUNCATE TABLE " + Sql.name(table.name()));
  }

  public void rename(TableDescriptor table, SchemaTableName newName) {
    TableName name = steleName(connection, newName);
    connection.run(client -> client.catalog().moveTable(table.name(), name));
  }

  public void setProperties(TableDescriptor table, Map<String, Optional<Object>> properties) {
    Map<String, Object> values = new HashMap<>();
    properties.forEach(
        (name, value) ->
            values.put(
                name,
                value.orElseThrow(
                    () ->
                        TableProperties.invalid(
                            "The property " + name + " needs a value, not DEFAULT"))));
    alter(table, new TableText(values).alterations(table));
  }

  public void comment(TableDescriptor table, Optional<String> comment) {
    alter(table, "MODIFY COMMENT " + Sql.value(comment.orElse("")));
  }

  public void comment(TableDescriptor table, ColumnHandle column, Optional<String> comment) {
    alter(table, "MODIFY COLUMN " + name(column) + " COMMENT " + Sql.value(comment.orElse("")));
  }

  public void addColumn(TableDescriptor table, ColumnMetadata column, ColumnPosition position) {
    String place =
        switch (position) {
          case ColumnPosition.First _ -> " FIRST";
          case ColumnPosition.After after -> " AFTER " + Sql.name(after.columnName());
          case ColumnPosition.Last _ -> "";
        };
    DataType type = SteleTypes.declared(column.getName(), column.getType());
    alter(table, "ADD COLUMN " + ColumnDefinitions.sql(column, type) + place);
  }

  public void dropColumn(TableDescriptor table, ColumnHandle column) {
    alter(table, "DROP COLUMN " + name(column));
  }

  public void renameColumn(TableDescriptor table, ColumnHandle column, String newName) {
    alter(table, "RENAME COLUMN " + name(column) + " TO " + Sql.name(newName));
  }

  public void setType(TableDescriptor table, ColumnHandle column, Type type) {
    alter(
        table,
        "MODIFY COLUMN " + name(column) + " " + SteleTypes.declared(variable(column).name(), type));
  }

  public void allowNull(TableDescriptor table, ColumnHandle column) {
    modify(table, column, " NULL");
  }

  /** Gives a column a default, which is a literal in Trino's SQL. NULL is the same as none. */
  public void setDefault(TableDescriptor table, ColumnHandle column, String literal) {
    modify(table, column, ColumnDefinitions.defaultClause(literal));
  }

  /** The name that something new gets, in the database that Trino knows by its schema's name. */
  static TableName steleName(SteleConnection connection, SchemaTableName name) {
    return TableName.internal(database(connection, name.getSchemaName()), name.getTableName());
  }

  private String statement(ConnectorTableMetadata table, BiFunction<String, Type, DataType> types) {
    Stream<String> columns =
        table.getColumns().stream()
            .map(
                column ->
                    ColumnDefinitions.sql(column, types.apply(column.getName(), column.getType())));
    return new TableText(table.getProperties())
        .create(steleName(connection, table.getTable()), columns, table.getComment());
  }

  private void modify(TableDescriptor table, ColumnHandle column, String attribute) {
    alter(table, "MODIFY COLUMN " + name(column) + " " + variable(column).type() + attribute);
  }

  private void alter(TableDescriptor table, String clauses) {
    execute("ALTER TABLE " + Sql.name(table.name()) + " " + clauses);
  }

  private void execute(String sql) {
    connection.run(client -> client.execute(sql));
  }

  private static String database(SteleConnection connection, String schema) {
    return Names.database(connection, schema)
        .orElseThrow(() -> new SchemaNotFoundException(schema));
  }

  private static String name(ColumnHandle column) {
    return Sql.name(variable(column).name());
  }

  private static Variable variable(ColumnHandle column) {
    return ((SteleColumnHandle) column).variable();
  }
}
