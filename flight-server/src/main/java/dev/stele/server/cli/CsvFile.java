package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.load.format.CsvReader;
import dev.stele.engine.load.format.FieldMapping;
import dev.stele.engine.load.format.RowSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** An open file whose layout is known. Its failures name it. */
final class CsvFile implements AutoCloseable {
  private final String name;
  private final InputStream in;
  private final LayoutFinder.Layout layout;

  private CsvFile(String name, InputStream in, LayoutFinder.Layout layout) {
    this.name = name;
    this.in = in;
    this.layout = layout;
  }

  /** Opens one of the files, and reads it only once. */
  static CsvFile open(TextFiles files, String path, LayoutFinder finder, ProgressBar progress) {
    String name = TextFiles.nameOf(path);
    try {
      InputStream in = files.open(path, progress);
      try {
        byte[] sample = in.readNBytes(TextFiles.SAMPLE_BYTES);
        return new CsvFile(
            name,
            new SequenceInputStream(new ByteArrayInputStream(sample), in),
            finder.find(sample));
      } catch (IOException | SteleException e) {
        in.close();
        throw e;
      }
    } catch (IOException | SteleException e) {
      throw Main.at(name, e);
    }
  }

  /** The columns that the file holds, in its order. */
  List<ColumnDescriptor> columns() {
    return layout.columns();
  }

  /** Appends the file's rows to a load, which must have the same columns, in any order. */
  void readInto(
      RowSink sink, List<ColumnDescriptor> loadColumns, int threads, Consumer<String> warnings) {
    try {
      CsvReader reader = new CsvReader(in, layout.format(), layout.skipLines());
      if (layout.hasHeader()) {
        reader.nextRecord();
      }
      EmptyRowFilter filter = new EmptyRowFilter();
      FieldMapping mapping = mappingTo(loadColumns);
      reader.readInto(filter.before(sink), mapping, threads);
      if (filter.skipped() > 0) {
        warnings.accept(
            name
                + ": skipped "
                + TerminalText.count(filter.skipped(), "row")
                + " with nothing but separators");
      }
      IntStream.range(0, mapping.fieldCount())
          .filter(field -> !mapping.fieldOfColumn().contains(field))
          .forEach(
              field ->
                  warnings.accept(
                      name + ": left out the field '" + layout.fieldNames().get(field) + "'"));
    } catch (SteleException e) {
      // A server's refusal of the label may arrive during any file.
      throw e.code() == ErrorCode.LABEL_EXISTS ? e : Main.at(name, e);
    } catch (IOException e) {
      throw Main.at(name, e);
    }
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw Main.at(name, e);
    }
  }

  private FieldMapping mappingTo(List<ColumnDescriptor> loadColumns) {
    return FieldMapping.byName(loadColumns, layout.fieldNames())
        .filter(_ -> columns().size() == loadColumns.size())
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.MALFORMED_INPUT,
                    "Expected the columns of the first file, %s, but found %s."
                        .formatted(namesOf(loadColumns), namesOf(columns()))));
  }

  private static List<String> namesOf(List<ColumnDescriptor> columns) {
    return columns.stream().map(ColumnDescriptor::name).toList();
  }
}
