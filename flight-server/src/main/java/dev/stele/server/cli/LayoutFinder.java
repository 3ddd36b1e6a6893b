package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.CsvSample;
import dev.stele.engine.load.format.Delimiter;
import dev.stele.engine.load.format.FieldMapping;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a file's separator and header from its first records and the table's columns, and refuses
 * to guess where they fit in several ways.
 *
 * @param columns what a file without a header holds; if the user chose them, also what to take from
 *     a file with one
 */
record LayoutFinder(TableDescriptor table, List<ColumnDescriptor> columns, Hints hints) {

  /**
   * What the user has said of the files.
   *
   * @param separator null if it is to be found
   */
  record Hints(
      @Nullable Delimiter separator, boolean allowsHeader, boolean allowsQuotes, long skipLines) {
    CsvFormat format(Delimiter between, String lineEnd) {
      Delimiter quote = allowsQuotes ? Delimiter.parse("\"") : null;
      return new CsvFormat(between, Delimiter.parse(lineEnd), quote, null, false);
    }
  }

  /**
   * How to read a file.
   *
   * @param fieldNames the name of each field; those of none of the columns are dropped
   */
  record Layout(
      CsvFormat format,
      long skipLines,
      boolean hasHeader,
      List<String> fieldNames,
      List<ColumnDescriptor> columns) {}

  Layout find(byte[] sample) throws IOException {
    String text = new String(sample, StandardCharsets.ISO_8859_1);
    String lineEnd = CsvSample.lineEnd(sample);
    Delimiter separator = hints.separator();
    List<CsvSample> readings = new ArrayList<>();
    for (Delimiter candidate :
        separator == null ? CsvSample.USUAL_SEPARATORS : List.of(separator)) {
      CsvSample reading = read(sample, candidate, lineEnd);
      if (separator == null && reading.hasSpaceAfterSeparators()) {
        reading = read(sample, Delimiter.parse(candidate + " "), lineEnd);
      } else if (endsLinesWithSeparator(reading)) {
        reading = read(sample, candidate, candidate + (text.contains("\r\n") ? "\\r\\n" : lineEnd));
      }
      readings.add(reading);
    }
    Optional<Layout> named = hints.allowsHeader() ? findHeader(readings) : Optional.empty();
    List<String> names = columns.stream().map(ColumnDescriptor::name).toList();
    return named.orElseGet(
        () -> new Layout(findByWidth(readings), hints.skipLines(), false, names, columns));
  }

  private CsvSample read(byte[] sample, Delimiter between, String lineEnd) throws IOException {
    return CsvSample.read(sample, hints.format(between, lineEnd), hints.skipLines());
  }

  /** Some programs write a separator after the last field too. */
  private boolean endsLinesWithSeparator(CsvSample reading) {
    List<String> first = reading.first();
    return first.size() > 1
        && (first.size() == columns.size() + 1 || isHeader(first.subList(0, first.size() - 1)))
        && reading.records().stream().allMatch(fields -> fields.getLast().isEmpty());
  }

  private Optional<Layout> findHeader(List<CsvSample> readings) {
    for (CsvSample reading : readings) {
      if (isHeader(reading.first())) {
        List<ColumnDescriptor> named = columnsNamedIn(reading.first());
        return Optional.of(
            new Layout(reading.format(), hints.skipLines(), true, reading.first(), named));
      }
    }
    readings.forEach(this::refuseHiddenHeader);
    return Optional.empty();
  }

  /** A header that is misspelt, or comes after a title, must not be loaded as a row. */
  private void refuseHiddenHeader(CsvSample reading) {
    List<String> first = reading.first();
    for (List<String> fields : reading.records()) {
      if (fields.size() > 1 && isHeader(fields)) {
        throw malformed(
            "The header %s is not the first row. Drop the lines above it with --skip-lines N."
                .formatted(fields));
      }
    }
    if (first.stream().anyMatch(field -> column(field).isPresent())) {
      throw malformed(
          "The first row looks like a header, but "
              + headerFault(first)
              + ". Correct it, name the columns to take with --columns,"
              + " or use --no-header if it is data.");
    }
  }

  private String headerFault(List<String> fields) {
    for (String field : fields) {
      if (column(field).isEmpty()) {
        return table.name() + " has no column '" + field + "'";
      }
    }
    return fields.stream().map(this::column).distinct().count() < fields.size()
        ? "it names a column twice"
        : "it lacks one of the --columns";
  }

  /** The format under which the most records have a field for each column. */
  private CsvFormat findByWidth(List<CsvSample> readings) {
    if (columns.size() == 1) {
      return readings.getFirst().format();
    }
    long most = readings.stream().mapToLong(this::fittingRecords).max().orElseThrow();
    if (most == 0) {
      // The load will say what is wrong, in terms of the likeliest separator.
      return readings.stream()
          .filter(reading -> reading.first().size() != 1)
          .max(Comparator.comparingInt(reading -> reading.first().size()))
          .orElse(readings.getFirst())
          .format();
    }
    List<CsvFormat> best =
        readings.stream().filter(r -> fittingRecords(r) == most).map(CsvSample::format).toList();
    if (best.size() > 1) {
      throw malformed(
          "The fields may be separated by '%s' or by '%s'. Choose with --separator."
              .formatted(best.get(0).separator(), best.get(1).separator()));
    }
    return best.getFirst();
  }

  private long fittingRecords(CsvSample reading) {
    return reading.records().stream().filter(fields -> fields.size() == columns.size()).count();
  }

  /** Names every column that is wanted or, unless the user chose them, nothing but columns. */
  private boolean isHeader(List<String> fields) {
    return FieldMapping.byName(columns, fields).isPresent()
        || (takesAnyColumn()
            && !fields.isEmpty()
            && columnsNamedIn(fields).size() == fields.size());
  }

  /** Unless the user chose the columns, a header may name hidden ones too. */
  private boolean takesAnyColumn() {
    return columns.equals(table.visibleColumns());
  }

  private List<ColumnDescriptor> columnsNamedIn(List<String> fields) {
    return fields.stream()
        .flatMap(name -> column(name).stream())
        .filter(column -> takesAnyColumn() || columns.contains(column))
        .distinct()
        .toList();
  }

  private Optional<ColumnDescriptor> column(String field) {
    return table.findColumn(field.strip());
  }

  private static SteleException malformed(String message) {
    return new SteleException(ErrorCode.MALFORMED_INPUT, message);
  }
}
