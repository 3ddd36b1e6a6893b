package dev.stele.server.cli;

import dev.stele.engine.DataFolders;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The second data folder of a command that opens one. */
final class ColdDataOption {
  @Option(
      names = "--cold-data",
      paramLabel = "DIR",
      description = "Beside --data, a folder for partitions that are on HDD or have cooled down.")
  @Nullable Path folder;

  DataFolders beside(Path data) {
    return new DataFolders(data, folder);
  }
}
