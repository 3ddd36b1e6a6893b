package dev.stele.server.cli;

import dev.stele.engine.load.format.RowSink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files of one load. The first is open already, since its layout chose the load's columns. */
final class CsvFiles implements Database.RowSource {
  private final List<String> paths;
  private final CsvFile first;
  private final LayoutFinder finder;
  private boolean firstRead;

  CsvFiles(List<String> paths, CsvFile first, LayoutFinder finder) {
    this.paths = paths;
    this.first = first;
    this.finder = finder;
  }

  @Override
  public void readInto(RowSink sink, int threads) {
    int from = firstRead ? 0 : 1;
    if (!firstRead) {
      firstRead = true;
      first.readInto(sink, first.columns(), threads);
    }
    for (String path : paths.subList(from, paths.size())) {
      try (CsvFile file = CsvFile.open(path, finder)) {
        file.readInto(sink, first.columns(), threads);
      }
    }
  }

  /** Standard input and pipes give their bytes once, even where a file stands behind them. */
  @Override
  public boolean isReplayable() {
    return paths.stream()
        .allMatch(
            path ->
                !path.equals("-")
                    && !path.startsWith("/dev/")
                    && Files.isRegularFile(Path.of(path)));
  }
}
