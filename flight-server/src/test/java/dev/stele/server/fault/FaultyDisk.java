package dev.stele.server.fault;

import dev.stele.engine.cluster.DiskSpace;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** A node's segment files in memory, which know what of them a power loss would spare. */
final class FaultyDisk {
  private static final long CAPACITY = 1L << 30;

  private final boolean syncsWork;
  private final Map<Long, File> files = new TreeMap<>();
  private Map<Long, File> durableNames = new HashMap<>();
  private Room room = Room.AMPLE;
  private int refusedWrites;
  private int flipsRead;

  enum Room {
    AMPLE,
    /** It says that it is nearly full. */
    LOW,
    /** It gives no warning, and writes break off. */
    NONE
  }

  private static final class File {
    byte[] bytes = {};
    int synced;

    /**
     * After a failed sync the kernel takes the pages for clean, so later syncs only seem to work.
     */
    boolean spoiled;

    int unreadFlip = -1;
  }

  /** If syncs do not work, they succeed and do nothing. */
  FaultyDisk(boolean syncsWork) {
    this.syncsWork = syncsWork;
  }

  SegmentFiles mount(Life life) {
    return new Mount(life);
  }

  /** A disk with only this file. */
  static SegmentFiles holding(long fileId, byte[] bytes) {
    FaultyDisk disk = new FaultyDisk(true);
    disk.files.computeIfAbsent(fileId, _ -> new File()).bytes = bytes;
    return disk.mount(new Life(_ -> false));
  }

  synchronized void setRoom(Room next) {
    room = next;
    refusedWrites = 0;
  }

  synchronized boolean hasRefusedWrites() {
    return refusedWrites > 0;
  }

  /** By id, what is sure to survive of each file that exists. */
  synchronized Map<Long, byte[]> durable() {
    Map<Long, byte[]> image = new TreeMap<>();
    files.forEach(
        (id, file) ->
            image.put(
                id, Arrays.copyOf(file.bytes, durableNames.containsKey(id) ? file.synced : 0)));
    return image;
  }

  /**
   * Mostly drops unsynced names and bytes. Some survive or turn to zeros, and removed files return.
   */
  synchronized void losePower(Random random) {
    files.keySet().removeIf(id -> !durableNames.containsKey(id) && random.nextInt(4) > 0);
    durableNames.forEach(
        (id, file) -> {
          if (random.nextBoolean()) {
            files.putIfAbsent(id, file);
          }
        });
    for (File file : files.values()) {
      int length = random.nextInt(file.synced, file.bytes.length + 1);
      file.bytes =
          switch (random.nextInt(4)) {
            case 0 -> Arrays.copyOf(file.bytes, length);
            case 1 -> Arrays.copyOf(Arrays.copyOf(file.bytes, file.synced), file.bytes.length);
            default -> Arrays.copyOf(file.bytes, file.synced);
          };
      file.synced = file.bytes.length;
    }
    durableNames = new HashMap<>(files);
  }

  /** Flips any one bit of a file, unless the file has gone. */
  synchronized void flip(long fileId, Random random) {
    File file = files.get(fileId);
    if (file != null) {
      file.unreadFlip = random.nextInt(file.bytes.length);
      file.bytes[file.unreadFlip] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    }
  }

  /** How many reads have returned a flipped bit for the first time. */
  synchronized int flipsRead() {
    return flipsRead;
  }

  private interface Access<T> {
    T run() throws IOException;
  }

  private final class Mount implements SegmentFiles {
    private final Life life;

    Mount(Life life) {
      this.life = life;
    }

    @Override
    public Output create(long fileId) throws IOException {
      File file = new File();
      if (access(() -> files.putIfAbsent(fileId, file)) != null) {
        throw new FileAlreadyExistsException(describe(fileId));
      }
      life.reach(Event.Disk.CREATED);
      return new Output() {
        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
          append(file, bytes, start, length / 2);
          life.reach(Event.Disk.HALF_WRITTEN);
          append(file, bytes, start + length / 2, length - length / 2);
        }

        @Override
        public void sync() throws IOException {
          if (life.reach(Event.Disk.SYNCING)) {
            access(() -> file.spoiled = true);
            throw new IOException("Input/output error");
          }
          access(() -> file.synced = syncsWork && !file.spoiled ? file.bytes.length : file.synced);
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void read(long fileId, long offset, byte[] target) throws IOException {
      access(
          () -> {
            File file = existing(fileId);
            if (offset + target.length > file.bytes.length) {
              throw new EOFException("the file has only " + file.bytes.length + " bytes");
            }
            if (file.unreadFlip >= offset && file.unreadFlip < offset + target.length) {
              file.unreadFlip = -1;
              flipsRead++;
            }
            System.arraycopy(file.bytes, (int) offset, target, 0, target.length);
            return target;
          });
    }

    @Override
    public long size(long fileId) throws IOException {
      return access(() -> existing(fileId).bytes.length);
    }

    @Override
    public void syncFolder() throws IOException {
      if (life.reach(Event.Disk.SYNCING_FOLDER)) {
        throw new IOException("Input/output error");
      }
      access(() -> durableNames = new HashMap<>(files));
      life.reach(Event.Disk.FOLDER_SYNCED);
    }

    @Override
    public Set<Long> list() throws IOException {
      return access(() -> Set.copyOf(files.keySet()));
    }

    @Override
    public void delete(long fileId) throws IOException {
      if (access(() -> files.remove(fileId)) != null) {
        life.reach(Event.Disk.DELETED);
      }
    }

    @Override
    public DiskSpace space(Tier tier) {
      synchronized (FaultyDisk.this) {
        return new DiskSpace(CAPACITY, room == Room.LOW ? 1 : CAPACITY);
      }
    }

    @Override
    public String describe(long fileId) {
      return "%016x.seg".formatted(fileId);
    }

    @Override
    public void close() {}

    private void append(File file, byte[] bytes, int start, int length) throws IOException {
      access(
          () -> {
            int end = file.bytes.length;
            int fitting = room == Room.NONE ? length / 2 : length;
            file.bytes = Arrays.copyOf(file.bytes, end + fitting);
            System.arraycopy(bytes, start, file.bytes, end, fitting);
            if (fitting < length) {
              refusedWrites++;
              throw new IOException("No space left on device");
            }
            return file;
          });
    }

    private File existing(long fileId) throws IOException {
      File file = files.get(fileId);
      if (file == null) {
        throw new NoSuchFileException(describe(fileId));
      }
      return file;
    }

    private <T> T access(Access<T> access) throws IOException {
      life.proceeds();
      synchronized (FaultyDisk.this) {
        if (life.hasEnded()) {
          throw new IOException("The process was killed");
        }
        return access.run();
      }
    }
  }
}
