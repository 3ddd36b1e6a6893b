package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.client.UpdateCount;
import dev.stele.engine.load.format.Delimiter;
import java.io.IOException;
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

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "UTF-8 text, which may be gzipped as NAME.gz; or - for standard input.")
  List<String> files = new ArrayList<>();

  @Mixin DatabaseOptions target = new DatabaseOptions();

  @Override
  public Integer call() throws IOException {
    try (Database database = target.open()) {
      TableDescriptor descriptor = database.table(tableName(database));
      LayoutFinder finder =
          new LayoutFinder(
              descriptor,
              columnsOf(descriptor),
              separator == null ? null : Delimiter.parse(separator),
              !noHeader,
              !noQuotes,
              skipLines);
      try (CsvFile first = CsvFile.open(files.getFirst(), finder)) {
        UpdateCount count =
            database.load(descriptor, label, first.columns(), new CsvFiles(files, first, finder));
        TerminalText.warn(count);
        System.out.printf(
            "Loaded %s into %s under label %s%n",
            TerminalText.rows(count), descriptor.name(), count.label());
      }
    }
    return 0;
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
