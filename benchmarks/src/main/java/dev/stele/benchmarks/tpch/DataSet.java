package dev.stele.benchmarks.tpch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** A suite's tables at one scale, as CSV files in a folder, with no header and no quoting. */
public interface DataSet {
  String SEPARATOR = "|";
  String NULL = "\\N";

  /** Writes the lines of one file. */
  interface Lines {
    void writeTo(Writer out) throws IOException;
  }

  Path folder();

  List<TableDefinition> tables();

  /** Writes the files that the folder lacks. */
  void generate();

  /** The names of a file's fields in order, separated by commas. */
  String fields(String table);

  /** Whether each file is in the order of its table's key. */
  default boolean isSorted() {
    return false;
  }

  default Path file(String table) {
    return folder().resolve(table + ".csv");
  }

  /** Writes a table's file unless it is there. It appears only when it is whole. */
  default void writeOnce(String table, Lines lines) {
    if (Files.exists(file(table))) {
      return;
    }
    try {
      Path partial = Files.createDirectories(folder()).resolve(table + ".partial");
      try (Writer out = Files.newBufferedWriter(partial)) {
        lines.writeTo(out);
      }
      Files.move(partial, file(table), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
