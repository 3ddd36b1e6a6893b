package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.define.Sql;
import dev.stele.engine.session.Session;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption;
import org.jspecify.annotations.Nullable;

/**
 * What Flight SQL's ingestion asks for.
 *
 * @param creates whether the table appears with the rows, and not before
 * @param replaces whether one that has its name then goes to the recycle bin
 */
record Ingestion(TableName table, @Nullable String label, boolean creates, boolean replaces) {
  private static final String LABEL = "label";

  static Ingestion of(CommandStatementIngest command, Session session) {
    if (command.getTemporary()) {
      throw new SteleException(ErrorCode.NOT_SUPPORTED, "Stele has no temporary tables");
    }
    if (!Set.of(LABEL).containsAll(command.getOptionsMap().keySet())) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "The only ingestion option is 'label', but found " + command.getOptionsMap().keySet());
    }
    TableName table =
        new TableName(
            command.hasCatalog() ? command.getCatalog() : session.catalogName(),
            command.hasSchema() ? command.getSchema() : currentDatabase(session),
            command.getTable());
    String label = command.getOptionsMap().get(LABEL);
    if (!table.isInternal()) {
      return new Ingestion(table, label, false, false);
    }
    session.rights().requireSight(table);
    TableDefinitionOptions options = command.getTableDefinitionOptions();
    boolean replaces = options.getIfExists() == TableExistsOption.TABLE_EXISTS_OPTION_REPLACE;
    boolean creates =
        session.snapshot().findTable(table).isPresent()
            ? replaces || options.getIfExists() == TableExistsOption.TABLE_EXISTS_OPTION_FAIL
            : options.getIfNotExist() == TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE;
    return new Ingestion(table, label, creates, replaces);
  }

  String createTable(List<String> names, List<DataType> types) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> Sql.name(names.get(i)) + " " + types.get(i))
        .collect(Collectors.joining(", ", "CREATE TABLE " + Sql.name(table) + " (", ")"));
  }

  private static String currentDatabase(Session session) {
    return session
        .database()
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.DATABASE_NOT_FOUND,
                    "No database is selected. Give the ingestion a schema, or run USE first."));
  }
}
