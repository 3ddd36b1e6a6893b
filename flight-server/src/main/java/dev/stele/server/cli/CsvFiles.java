package dev.stele.server.cli;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.load.format.RowSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of one load. The first is opened at once, since its layout gives the load's columns.
 */
final class CsvFiles implements Database.RowSource, AutoCloseable {
  private final TextFiles files;
  private final LayoutFinder finder;
  private final @Nullable DatePattern dates;
  private final ProgressBar progress;
  private final CsvFile first;
  private boolean firstRead;

  CsvFiles(TextFiles files, LayoutFinder finder, @Nullable DatePattern dates) {
    this.files = files;
    this.finder = finder;
    this.dates = dates;
    this.progress = files.progress("Loading");
    this.first = CsvFile.open(files, files.paths().getFirst(), finder, progress);
  }

  List<ColumnDescriptor> columns() {
    return first.columns();
  }

  @Override
  public void readInto(RowSink load, int threads) {
    RowSink sink = dates == null ? load : dates.before(load, columns());
    int from = firstRead ? 0 : 1;
    if (!firstRead) {
      firstRead = true;
      first.readInto(sink, columns(), threads, progress::warn);
    }
    for (String path : files.paths().subList(from, files.paths().size())) {
      try (CsvFile file = CsvFile.open(files, path, finder, progress)) {
        file.readInto(sink, columns(), threads, progress::warn);
      }
    }
  }

  @Override
  public boolean isReplayable() {
    return files.areReplayable();
  }

  @Override
  public void close() {
    progress.close();
    first.close();
  }
}
