package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.Aggregation;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.define.ColumnText;
import dev.stele.client.define.TableText;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.CsvSample;
import dev.stele.engine.load.format.Delimiter;
import dev.stele.engine.load.format.Separators;
import dev.stele.engine.load.format.TypeGuess;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.StringVector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes up the table for some files, from the first one's header and from every value.
 *
 * @param chosen the names of the columns that the user wants; none for all
 */
record TableGuess(
    TableName name,
    TextFiles files,
    List<String> chosen,
    LayoutFinder.Hints hints,
    @Nullable DatePattern dates) {

  /** The CREATE TABLE statement. It reads all of the files. */
  String statement() {
    for (String path : files.paths()) {
      if (path.equals("-") || (Files.exists(Path.of(path)) && !files.areReplayable())) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT, "--create reads its input twice, so it needs plain files.");
      }
    }
    try (ProgressBar progress = files.progress("Examining")) {
      CsvSample sample = sample(progress);
      // In a column of any type but text, an empty field is NULL.
      List<ColumnDescriptor> columns = new ArrayList<>();
      for (String column : names(sample)) {
        columns.add(new ColumnDescriptor(columns.size(), column, DataType.INT, true, null, ""));
      }
      LayoutFinder finder =
          new LayoutFinder(TableDescriptor.ofColumns(name, columns), columns, hints);
      List<Guess> guesses = columns.stream().map(column -> new Guess(column.name())).toList();
      for (String path : files.paths()) {
        try (CsvFile file = CsvFile.open(files, path, finder, progress)) {
          file.readInto((batch, _) -> add(batch, guesses), columns, 1, _ -> {});
        }
      }
      return new TableText(Map.of())
          .create(name, guesses.stream().map(Guess::column).toList(), Optional.empty());
    }
  }

  private CsvSample sample(ProgressBar progress) {
    String path = files.paths().getFirst();
    try (InputStream in = files.open(path, progress)) {
      byte[] start = in.readNBytes(TextFiles.SAMPLE_BYTES);
      String lineEnd = CsvSample.lineEnd(start);
      Delimiter separator = hints.separator();
      CsvFormat format =
          separator != null
              ? hints.format(separator, lineEnd)
              : Separators.find(
                  start, hints.skipLines(), it -> hints.format(it, lineEnd), "--separator");
      return CsvSample.read(start, format, hints.skipLines());
    } catch (IOException | SteleException e) {
      throw Main.at(path, e);
    }
  }

  private List<String> names(CsvSample sample) {
    List<String> first = sample.first().stream().map(String::strip).toList();
    if (!chosen.isEmpty()) {
      return chosen.stream().map(String::strip).toList();
    }
    if (first.isEmpty()) {
      throw refusal("it has no rows");
    }
    if (!hints.allowsHeader()) {
      return IntStream.rangeClosed(1, first.size()).mapToObj(number -> "c" + number).toList();
    }
    boolean endsBlank = sample.records().stream().allMatch(fields -> fields.getLast().isEmpty());
    List<String> header = first.subList(0, first.size() - (endsBlank ? 1 : 0));
    if (header.contains("")
        || sample.records().stream().anyMatch(fields -> fields.size() > first.size())) {
      throw refusal(
          "its first row does not name every field. Drop any lines above the header with"
              + " --skip-lines N, or name the columns to take with --columns");
    }
    if (header.stream().anyMatch(field -> field.contains("\uFFFD"))) {
      throw refusal("it is not UTF-8 text. Name its encoding with --encoding");
    }
    if (header.stream().anyMatch(field -> field.matches("[-+\\d][-+\\d.,:/ ]*"))) {
      throw refusal(
          "its first row has a number or a date, so it may be data. Say --no-header if it is,"
              + " or else name the columns with --columns");
    }
    return header;
  }

  private SteleException refusal(String reason) {
    return new SteleException(
        ErrorCode.MALFORMED_INPUT,
        "No table can be made from " + files.paths().getFirst() + ": " + reason + ".");
  }

  private void add(Batch batch, List<Guess> guesses) {
    for (int i = 0; i < guesses.size(); i++) {
      guesses.get(i).add((StringVector) batch.column(i), dates);
    }
  }

  private static final class Guess {
    private final String name;
    private final TypeGuess plain = new TypeGuess();
    private boolean fitsPattern = true;
    private int longestDate;

    Guess(String name) {
      this.name = name;
    }

    void add(StringVector fields, @Nullable DatePattern dates) {
      plain.add(fields);
      for (int row = 0; dates != null && fitsPattern && row < fields.size(); row++) {
        String iso = fields.isNull(row) ? "" : dates.toIso(fields.string(row));
        fitsPattern = iso != null;
        longestDate = iso == null ? -1 : Math.max(longestDate, iso.length());
      }
    }

    ColumnText column() {
      return new ColumnText(name, type(), Aggregation.NONE, true, null, null);
    }

    private DataType type() {
      if (longestDate > 0) {
        return longestDate > LocalDate.EPOCH.toString().length()
            ? DataType.datetime(DataType.MAX_DATETIME_PRECISION)
            : DataType.DATE;
      }
      DataType type = plain.type().orElse(DataType.STRING);
      // The load would hold any date to the user's pattern, and a table has no type for instants.
      boolean unfit =
          switch (type.kind()) {
            case DATE, DATETIME -> !fitsPattern;
            case TIMESTAMPTZ -> true;
            default -> false;
          };
      return unfit ? DataType.STRING : type;
    }
  }
}
