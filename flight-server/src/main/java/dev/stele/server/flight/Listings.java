package dev.stele.server.flight;

import com.google.protobuf.Message;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.ListedTable;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.client.NamePattern;
import dev.stele.client.TypeInfo;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.FlightData;
import dev.stele.engine.statement.catalog.CatalogBrowser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.FlightSqlProducer.Schemas;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** Answers Flight SQL's metadata commands, in which a database is a schema. */
final class Listings {
  private Listings() {}

  static ArrowMessage schemaMessage(Message command) {
    return new ArrowMessage(
        MessageSerializer.serializeMetadata(schema(command), IpcOption.DEFAULT), List.of());
  }

  static void send(Message command, CatalogBrowser browser, IncomingCall call) {
    call.send(FlightData.encode(schemaMessage(command)));
    if (command instanceof FlightSql.CommandGetSqlInfo info) {
      SqlInfo.fill(info.getInfoList(), root -> call.send(ListingBatch.encode(root)));
      return;
    }
    call.send(ListingBatch.encode(schema(command), rows(command, browser).toList()));
  }

  private static Schema schema(Message command) {
    return switch (command) {
      case FlightSql.CommandGetCatalogs _ -> Schemas.GET_CATALOGS_SCHEMA;
      case FlightSql.CommandGetDbSchemas _ -> Schemas.GET_SCHEMAS_SCHEMA;
      case FlightSql.CommandGetTables tables ->
          tables.getIncludeSchema()
              ? Schemas.GET_TABLES_SCHEMA
              : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA;
      case FlightSql.CommandGetTableTypes _ -> Schemas.GET_TABLE_TYPES_SCHEMA;
      case FlightSql.CommandGetPrimaryKeys _ -> Schemas.GET_PRIMARY_KEYS_SCHEMA;
      case FlightSql.CommandGetImportedKeys _ -> Schemas.GET_IMPORTED_KEYS_SCHEMA;
      case FlightSql.CommandGetExportedKeys _ -> Schemas.GET_EXPORTED_KEYS_SCHEMA;
      case FlightSql.CommandGetCrossReference _ -> Schemas.GET_CROSS_REFERENCE_SCHEMA;
      case FlightSql.CommandGetXdbcTypeInfo _ -> Schemas.GET_TYPE_INFO_SCHEMA;
      case FlightSql.CommandGetSqlInfo _ -> Schemas.GET_SQL_INFO_SCHEMA;
      default -> throw Commands.unsupported(command);
    };
  }

  private static Stream<List<?>> rows(Message command, CatalogBrowser browser) {
    return switch (command) {
      case FlightSql.CommandGetCatalogs _ -> browser.catalogs().stream().map(Listings::row);
      case FlightSql.CommandGetDbSchemas schemas -> databases(schemas, browser);
      case FlightSql.CommandGetTables tables -> tables(tables, browser);
      case FlightSql.CommandGetPrimaryKeys keys -> keys(keys, browser);
      case FlightSql.CommandGetImportedKeys _,
          FlightSql.CommandGetExportedKeys _,
          FlightSql.CommandGetCrossReference _ ->
          Stream.empty();
      case FlightSql.CommandGetXdbcTypeInfo types -> types(types);
      case FlightSql.CommandGetTableTypes _ ->
          Stream.of(ListedTable.Kind.values()).map(kind -> row(kind.label()));
      default -> throw Commands.unsupported(command);
    };
  }

  private static Stream<List<?>> databases(
      FlightSql.CommandGetDbSchemas command, CatalogBrowser browser) {

    String pattern = command.hasDbSchemaFilterPattern() ? command.getDbSchemaFilterPattern() : null;
    return browser
        .databases(command.hasCatalog() ? command.getCatalog() : null, NamePattern.of(pattern))
        .entrySet()
        .stream()
        .flatMap(each -> each.getValue().stream().map(database -> row(each.getKey(), database)));
  }

  private static Stream<List<?>> tables(
      FlightSql.CommandGetTables command, CatalogBrowser browser) {
    List<String> types = command.getTableTypesList();
    Predicate<String> databases =
        NamePattern.of(
            command.hasDbSchemaFilterPattern() ? command.getDbSchemaFilterPattern() : null);
    Predicate<String> tables =
        NamePattern.of(
            command.hasTableNameFilterPattern() ? command.getTableNameFilterPattern() : null);
    return browser
        .tables(
            command.hasCatalog() ? command.getCatalog() : null,
            databases,
            tables,
            command.getIncludeSchema())
        .stream()
        .filter(table -> types.isEmpty() || types.contains(table.kind().label()))
        .map(table -> tableRow(table, command.getIncludeSchema()));
  }

  private static List<?> tableRow(ListedTable listed, boolean withSchema) {
    TableDescriptor table = listed.table();
    TableName name = table.name();
    List<Object> row =
        new ArrayList<>(row(name.catalog(), name.database(), name.table(), listed.kind().label()));
    if (withSchema) {
      List<Column> columns =
          table.visibleColumns().stream()
              .map(column -> new Column(column.name(), column.type(), column.nullable()))
              .toList();
      row.add(ArrowOutput.framed(ArrowTypes.schema(columns)).toByteArray());
    }
    return row;
  }

  private static List<?> row(Object... values) {
    return List.of(values);
  }

  private static Stream<List<?>> keys(
      FlightSql.CommandGetPrimaryKeys command, CatalogBrowser browser) {
    return browser
        .tables(
            command.hasCatalog() ? command.getCatalog() : null,
            name -> !command.hasDbSchema() || name.equals(command.getDbSchema()),
            command.getTable()::equals,
            true)
        .stream()
        .map(ListedTable::table)
        .filter(table -> table.keyModel() != KeyModel.DUPLICATE)
        .flatMap(table -> IntStream.range(0, table.keyCount()).mapToObj(at -> keyRow(table, at)));
  }

  private static List<?> keyRow(TableDescriptor table, int position) {
    TableName name = table.name();
    String column = table.keyColumns().get(position).name();
    return row(name.catalog(), name.database(), name.table(), column, position + 1, "PRIMARY");
  }

  /** Flight SQL's columns are JDBC's in lower case, but for one. */
  private static Stream<List<?>> types(FlightSql.CommandGetXdbcTypeInfo command) {
    List<String> names =
        schema(command).getFields().stream()
            .map(
                field ->
                    field.getName().toUpperCase(Locale.ROOT).replace("COLUMN_SIZE", "PRECISION"))
            .toList();
    return TypeInfo.rows().stream()
        .filter(
            type ->
                !command.hasDataType()
                    || Objects.equals(type.get("DATA_TYPE"), command.getDataType()))
        .map(type -> names.stream().map(type::get).toList());
  }
}
