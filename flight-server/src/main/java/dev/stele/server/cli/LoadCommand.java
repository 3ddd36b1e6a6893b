package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.client.UpdateCount;
import dev.stele.client.define.Sql;
import dev.stele.engine.function.cast.Printable;
import dev.stele.engine.load.format.Delimiter;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = "Loads CSV files into a table: all of their rows, or none.",
    sortOptions = false)
final class LoadCommand implements Callable<Integer> {
  @Option(names = "--table", required = true, paramLabel = "DB.TABLE", description = "The table.")
  String table = "";

  @Option(
      names = "--label",
      paramLabel = "LABEL",
      description = "Commits at most once in the database, so that a retry is safe.")
  @Nullable String label;

  @Option(
      names = "--separator",
      paramLabel = "TEXT",
      description = "Between fields. Default: the evident one of comma, tab, semicolon and |.")
  @Nullable String separator;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "The columns to take by a header's names or, with no header, in this order.")
  List<String> columnNames = new ArrayList<>();

  @Option(names = "--no-header", description = "Takes the first row as data, whatever it holds.")
  boolean noHeader;

  @Option(names = "--no-quotes", description = "Takes double quotes as plain text.")
  boolean noQuotes;

  @Option(names = "--skip-lines", paramLabel = "N", description = "Drops each file's first lines.")
  long skipLines;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252 or UTF-16. Default: UTF-8.")
  @Nullable Charset encoding;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description =
          "Of every date and time, such as 'd/M/yyyy[ H:mm]'. Default: as in 2027-01-31 18:45:00.")
  @Nullable String dateFormat;

  @Option(names = "--create", description = "Creates the table from the files, if it is missing.")
  boolean create;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Text, which may be gzipped as NAME.gz; or - for standard input.")
  List<String> files = new ArrayList<>();

  @Mixin DatabaseOptions target = new DatabaseOptions();

  @Override
  public Integer call() throws IOException {
    TextFiles text = new TextFiles(files, encoding);
    DatePattern dates = dateFormat == null ? null : new DatePattern(dateFormat);
    LayoutFinder.Hints hints =
        new LayoutFinder.Hints(
            separator == null ? null : Delimiter.parse(separator), !noHeader, !noQuotes, skipLines);
    try (Database database = target.open()) {
      TableName name = tableName(database);
      if (create && !exists(name, database)) {
        String statement = new TableGuess(name, text, columnNames, hints, dates).statement();
        database.execute("CREATE DATABASE IF NOT EXISTS " + Sql.name(name.database()));
        database.execute(statement);
        System.out.println(Printable.of(statement));
      }
      TableDescriptor descriptor = database.table(name);
      LayoutFinder finder = new LayoutFinder(descriptor, columnsOf(descriptor), hints);
      UpdateCount count;
      try (CsvFiles source = new CsvFiles(text, finder, dates)) {
        count = database.load(descriptor, label, source.columns(), source);
      }
      TerminalText.warn(count);
      System.out.printf(
          "Loaded %s into %s under label %s%n", TerminalText.rows(count), name, count.label());
    }
    return 0;
  }

  private static boolean exists(TableName name, Database database) {
    try {
      var _ = database.table(name);
      return true;
    } catch (SteleException e) {
      if (e.code() == ErrorCode.TABLE_NOT_FOUND || e.code() == ErrorCode.DATABASE_NOT_FOUND) {
        return false;
      }
      throw e;
    }
  }

  private TableName tableName(Database database) {
    String[] parts = table.split("\\.", 2);
    if (parts.length == 2) {
      return TableName.internal(parts[0], parts[1]);
    }
    return database
        .currentDatabase()
        .map(current -> TableName.internal(current, table))
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.INVALID_ARGUMENT, "Expected DB.TABLE, but found '" + table + "'."));
  }

  private List<ColumnDescriptor> columnsOf(TableDescriptor descriptor) {
    if (columnNames.isEmpty()) {
      return descriptor.visibleColumns();
    }
    List<ColumnDescriptor> columns = new ArrayList<>();
    for (String name : columnNames) {
      columns.add(
          descriptor
              .findColumn(name.strip())
              .orElseThrow(
                  () ->
                      new SteleException(
                          ErrorCode.COLUMN_NOT_FOUND,
                          "Table " + descriptor.name() + " has no column '" + name + "'.")));
    }
    return columns;
  }
}
