package dev.stele.server.raft;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.MetadataLog;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.FileUtils;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest snapshot, in a file named {@code snapshot.TERM_INDEX} that appears whole or not
 * at all. An empty {@code snapshot.TERM_INDEX.received} beside it says that it came from a leader.
 * Integers are big-endian.
 *
 * <pre>
 * version:i32  CRC-32C of the rest:i32  the state in gzip form
 * </pre>
 */
final class SnapshotFiles implements StateMachineStorage {
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final String RECEIVED = ".received";

  private volatile @Nullable Path folder;
  private volatile @Nullable SingleFileSnapshotInfo latest;

  @Override
  public void init(RaftStorage storage) throws IOException {
    folder = Files.createDirectories(storage.getStorageDir().getStateMachineDir().toPath());
    FileUtils.deleteFully(getTmpDir());
    latest =
        list().stream()
            .filter(file -> SimpleStateMachineStorage.SNAPSHOT_REGEX.matcher(name(file)).matches())
            .map(SnapshotFiles::describe)
            .max(Comparator.comparingLong(SingleFileSnapshotInfo::getIndex))
            .orElse(null);
  }

  @Override
  public @Nullable SingleFileSnapshotInfo getLatestSnapshot() {
    return latest;
  }

  /** Where Ratis gathers the chunks of a leader's snapshot, and then adds its MD5 file. */
  @Override
  public File getTmpDir() {
    return folder().resolveSibling("tmp").toFile();
  }

  /**
   * Ratis replaces this folder with the one that it has gathered, without a sync and not in one
   * step. So it gets a spare one, and {@link #adoptReceived} takes the snapshot out first.
   */
  @Override
  public File getSnapshotDir() {
    return folder().resolveSibling("spare").toFile();
  }

  @Override
  public void format() {
    // An empty folder needs no preparation.
  }

  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {
    // Writing a snapshot removes the older ones.
  }

  /** Returns the size of the new file, which is synced, so that the log before it may go. */
  long write(TermIndex last, MetadataLog.Machine machine) throws IOException {
    Path draft = folder().resolve("draft");
    try (FileChannel channel = FileChannel.open(draft, CREATE, WRITE, TRUNCATE_EXISTING)) {
      CRC32C checksum = new CRC32C();
      OutputStream body = Channels.newOutputStream(channel.position(HEADER_BYTES));
      GZIPOutputStream packed = new QuickGzip(new CheckedOutputStream(body, checksum));
      OutputStream out = new BufferedOutputStream(packed);
      machine.save(out);
      out.flush();
      packed.finish();
      channel.position(0);
      body.write(
          ByteBuffer.allocate(HEADER_BYTES)
              .putInt(VERSION)
              .putInt((int) checksum.getValue())
              .array());
      channel.force(true);
    }
    long size = Files.size(draft);
    publish(draft, last);
    return size;
  }

  /** Makes durable the snapshot that has just arrived whole, and removes abandoned transfers. */
  synchronized void adoptReceived() throws IOException {
    for (Path transfer : list(getTmpDir().toPath())) {
      Path file = list(transfer).stream().min(Comparator.naturalOrder()).orElse(transfer);
      if (Files.deleteIfExists(MD5FileUtil.getDigestFileForFile(file.toFile()).toPath())) {
        LogFiles.sync(file);
        Files.write(folder().resolve(name(file) + RECEIVED), new byte[0]);
        LogFiles.sync(folder());
        publish(file, describe(file).getTermIndex());
      } else {
        FileUtils.deleteFully(transfer);
      }
    }
  }

  boolean isLatestReceived() {
    SingleFileSnapshotInfo current = latest;
    return current != null && Files.exists(Path.of(current.getFile().getPath() + RECEIVED));
  }

  /** Gives the machine the latest snapshot, if there is one, and returns it. */
  synchronized @Nullable SingleFileSnapshotInfo restore(MetadataLog.Machine machine)
      throws IOException {
    SingleFileSnapshotInfo current = latest;
    if (current != null) {
      read(current.getFile().getPath(), machine);
    }
    return current;
  }

  /** A leader's snapshot can overtake one that this member is writing. */
  private synchronized void publish(Path synced, TermIndex last) throws IOException {
    SingleFileSnapshotInfo current = latest;
    if (current != null && current.getIndex() > last.getIndex()) {
      Files.delete(synced);
      return;
    }
    String name = SimpleStateMachineStorage.getSnapshotFileName(last.getTerm(), last.getIndex());
    Path file = Files.move(synced, folder().resolve(name), StandardCopyOption.ATOMIC_MOVE);
    LogFiles.sync(folder());
    latest = describe(file);
    for (Path other : list()) {
      if (!name(other).replace(RECEIVED, "").equals(name)) {
        Files.delete(other);
      }
    }
  }

  /** Checks the whole file before the machine sees any of it. */
  private static void read(Path file, MetadataLog.Machine machine) throws IOException {
    if (Files.size(file) < HEADER_BYTES) {
      throw damaged(file);
    }
    try (DataInputStream in = open(file)) {
      int version = in.readInt();
      if (version != VERSION) {
        throw new SteleException(
            ErrorCode.UNSUPPORTED_FORMAT,
            "%s has format version %d, and this release reads version %d"
                .formatted(file, version, VERSION));
      }
      int expected = in.readInt();
      CRC32C actual = new CRC32C();
      new CheckedInputStream(in, actual).transferTo(OutputStream.nullOutputStream());
      if ((int) actual.getValue() != expected) {
        throw damaged(file);
      }
    }
    try (DataInputStream in = open(file)) {
      in.skipNBytes(HEADER_BYTES);
      machine.restore(new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES)));
    }
  }

  private static DataInputStream open(Path file) throws IOException {
    return new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
  }

  private static SteleException damaged(Path file) {
    return new SteleException(
        ErrorCode.CORRUPT_DATA, file + " does not match its checksum. Restore it from a backup.");
  }

  private static SingleFileSnapshotInfo describe(Path file) {
    return new SingleFileSnapshotInfo(
        new FileInfo(file, null),
        SimpleStateMachineStorage.getTermIndexFromSnapshotFile(file.toFile()));
  }

  private List<Path> list() throws IOException {
    return list(folder()).stream().filter(file -> name(file).startsWith("snapshot.")).toList();
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }

  private Path folder() {
    return Objects.requireNonNull(folder);
  }

  /**
   * No entry is applied while a snapshot is written, so its speed counts for more than its size.
   */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
