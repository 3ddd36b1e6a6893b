package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.storage.file.LocalSegmentFiles;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.file.TieredSegmentFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where an engine keeps its files. Each folder is created if it does not exist.
 *
 * @param main holds the metadata, and all rows that have not cooled down
 * @param cold holds the rows of partitions that belong on HDD; without it, none move
 */
public record DataFolders(Path main, @Nullable Path cold) {
  public static DataFolders of(Path main) {
    return new DataFolders(main, null);
  }

  /** Locks the folders, gives each lock to {@code held}, and opens their segment files. */
  SegmentFiles open(Consumer<DataFolder> held) throws IOException {
    DataFolder locked = DataFolder.lock(main);
    held.accept(locked);
    Path segments = locked.path().resolve("segments");
    if (cold == null) {
      return new LocalSegmentFiles(segments);
    }
    // Under its own id, a node never takes another's files for unused ones of its own.
    DataFolder own = DataFolder.lock(cold.resolve(id(locked.path())));
    held.accept(own);
    // Opening the segments syncs the folder above them, and with it the name of a new id file.
    return new TieredSegmentFiles(
        new LocalSegmentFiles(segments), new LocalSegmentFiles(own.path()), coldMark());
  }

  /** Refuses folders that do not go with the metadata, before anything is removed from them. */
  void check(Snapshot recovered, Set<Long> fileIds) {
    if (recovered.sequence() == 0 && !fileIds.isEmpty()) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          "%s holds data files, but its metadata is missing. No data file was changed."
                  .formatted(main)
              + " Restore its metadata folder from a backup, or use another data folder.");
    }
  }

  /**
   * Refuses a start without the cold folder that has some of the node's rows.
   *
   * @param lacksSome whether the node holds a segment that none of the files has
   */
  void checkCold(boolean lacksSome, Set<Long> fileIds) throws IOException {
    // A single lost file fails only the queries that need it, as it does in the main folder.
    if (fileIds.stream().anyMatch(id -> Tier.of(id) == Tier.COLD)) {
      return;
    }
    if (!lacksSome) {
      Files.deleteIfExists(coldMark());
    } else if (Files.exists(coldMark())) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "Some data of %s was moved to a cold data folder, %s. Name that folder with --cold-data."
                  .formatted(main, cold == null ? "but none was given" : "and is not in " + cold)
              + " If it is lost, remove %s to start without it.".formatted(coldMark()));
    }
  }

  private Path coldMark() {
    return main.resolve("has-cold-data");
  }

  private static String id(Path main) throws IOException {
    Path file = main.resolve("id");
    if (!Files.exists(file)) {
      Path draft = main.resolve("id.draft");
      Files.writeString(
          draft, UUID.randomUUID().toString(), StandardOpenOption.CREATE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    try {
      return UUID.fromString(Files.readString(file).strip()).toString();
    } catch (IllegalArgumentException e) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          file + " is damaged. It should hold the name of this node's folder in the cold folder.",
          e);
    }
  }
}
