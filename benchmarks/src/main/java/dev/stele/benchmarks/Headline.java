package dev.stele.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * One of a suite's main figures.
 *
 * @param ratio the peer's time or size over Stele's
 */
record Headline(String name, double ratio) {
  static List<Headline> readAll(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.split("\t", 2))
        .map(parts -> new Headline(parts[0], Double.parseDouble(parts[1])))
        .toList();
  }

  void appendTo(Path file) {
    try {
      Files.writeString(file, name + "\t" + ratio + "\n", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
