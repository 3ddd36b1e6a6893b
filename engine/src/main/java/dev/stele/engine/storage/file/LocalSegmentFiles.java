package dev.stele.engine.storage.file;

import dev.stele.engine.cluster.DiskSpace;
import java.io.EOFException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Segment files in a folder of the local file system. It shares no {@link FileChannel}, since
 * interrupting one thread would close that for all.
 */
public final class LocalSegmentFiles implements SegmentFiles {
  private static final int MAX_IDLE_READERS = 64;
  private static final int ID_DIGITS = 16;
  private static final String SUFFIX = ".seg";
  private static final Pattern NAME = Pattern.compile("[0-9a-f]{16}\\.seg");

  private final Path folder;

  /** Open files that no thread is reading, the most recently used first. */
  private final Deque<Reader> idle = new ArrayDeque<>();

  /** A file that is in use while one is removed is not kept open, since it may be that one. */
  private final AtomicLong deletions = new AtomicLong();

  private record Reader(long fileId, RandomAccessFile file) {}

  /** Opens the folder, and creates it if it is missing. */
  public LocalSegmentFiles(Path folder) throws IOException {
    this.folder = folder.toAbsolutePath();
    Files.createDirectories(this.folder);
    sync(this.folder.resolve(".."));
  }

  @Override
  public DiskSpace space(Tier tier) {
    File disk = folder.toFile();
    return new DiskSpace(disk.getTotalSpace(), disk.getUsableSpace());
  }

  @Override
  public Output create(long fileId) throws IOException {
    FileOutputStream stream = new FileOutputStream(Files.createFile(path(fileId)).toFile());
    return new Output() {
      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        stream.write(bytes, start, length);
      }

      @Override
      public void sync() throws IOException {
        stream.getFD().sync();
      }

      @Override
      public void close() throws IOException {
        stream.close();
      }
    };
  }

  @Override
  public void read(long fileId, long offset, byte[] target) throws IOException {
    long deletionsBefore = deletions.get();
    Reader reader = takeIdle(fileId);
    if (reader == null) {
      reader = new Reader(fileId, new RandomAccessFile(path(fileId).toFile(), "r"));
    }
    try {
      reader.file().seek(offset);
      reader.file().readFully(target);
    } catch (EOFException _) {
      throw new EOFException(
          "expected a file of at least %d bytes, but found %d"
              .formatted(offset + target.length, reader.file().length()));
    } finally {
      putIdle(reader, deletionsBefore);
    }
  }

  @Override
  public long size(long fileId) throws IOException {
    return Files.size(path(fileId));
  }

  @Override
  public void syncFolder() throws IOException {
    sync(folder);
  }

  @Override
  public Set<Long> list() throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths
          .map(path -> path.getFileName().toString())
          .filter(NAME.asMatchPredicate())
          .map(name -> HexFormat.fromHexDigitsToLong(name, 0, ID_DIGITS))
          .collect(Collectors.toSet());
    }
  }

  @Override
  public void delete(long fileId) throws IOException {
    try {
      Files.deleteIfExists(path(fileId));
    } finally {
      deletions.incrementAndGet();
      for (Reader reader = takeIdle(fileId); reader != null; reader = takeIdle(fileId)) {
        reader.file().close();
      }
    }
  }

  @Override
  public String describe(long fileId) {
    return path(fileId).toString();
  }

  @Override
  public synchronized void close() throws IOException {
    while (!idle.isEmpty()) {
      idle.removeLast().file().close();
    }
  }

  private synchronized @Nullable Reader takeIdle(long fileId) {
    for (Iterator<Reader> readers = idle.iterator(); readers.hasNext(); ) {
      Reader reader = readers.next();
      if (reader.fileId() == fileId) {
        readers.remove();
        return reader;
      }
    }
    return null;
  }

  private synchronized void putIdle(Reader reader, long deletionsBefore) throws IOException {
    if (deletions.get() != deletionsBefore) {
      reader.file().close();
      return;
    }
    idle.addFirst(reader);
    if (idle.size() > MAX_IDLE_READERS) {
      idle.removeLast().file().close();
    }
  }

  private Path path(long fileId) {
    return folder.resolve(HexFormat.of().toHexDigits(fileId) + SUFFIX);
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
