package dev.stele.engine.backup;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.memory.Heap;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.source.external.FileFolder;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.local.WholeSegment;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.segment.SegmentSource;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;

/**
 * A folder of backups. {@code snapshots/} has a {@link Manifest} for each, and {@code segments/}
 * one file for each segment, which all backups that have the segment share. A manifest is written
 * last, so a backup that broke off is none, and leaves only segments that the next need not copy.
 *
 * @param checkpoint is run often, and may throw to stop the work
 */
public record Repository(FileFolder folder, Runnable checkpoint) {
  private static final String SNAPSHOTS = "snapshots";
  private static final String SEGMENTS = "segments";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,127}");

  /** Copies the segments that the folder lacks, reads those back, and then writes the manifest. */
  public void add(String name, Manifest manifest, SegmentSource source) {
    if (!NAME.matcher(name).matches()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "A backup's name is up to 128 letters, digits, '_', '.' and '-', and starts with a letter"
              + " or a digit, unlike '"
              + name
              + "'.");
    }
    Map<String, Long> earlier = folder.sizes(SNAPSHOTS);
    if (earlier.containsKey(name)) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          folder.locate(manifestOf(name)) + " exists. Choose another name.");
    }
    Map<String, Long> held = folder.sizes(SEGMENTS);
    Set<SegmentRef> checked = new HashSet<>();
    earlier.forEach((backup, size) -> checked.addAll(segmentsOf(backup, size)));
    for (SegmentRef segment : manifest.segments().map(SegmentState::ref).toList()) {
      Long size = held.get(nameOf(segment));
      if (size == null
          || size != segment.length()
          || !(checked.contains(segment) || isSound(segment))) {
        if (size != null) {
          folder.delete(fileOf(segment));
        }
        source.read(segment, copy -> store(segment, copy));
        read(segment, _ -> {});
      }
    }
    byte[] bytes = manifest.toBytes();
    try (FileFolder.Output out = folder.create(manifestOf(name))) {
      out.write(bytes, 0, bytes.length);
      checkpoint.run();
      out.finish();
    }
  }

  public Manifest find(String name) {
    Map<String, Long> backups = folder.sizes(SNAPSHOTS);
    Long size = backups.get(name);
    if (size == null) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no backup '%s' in %s, which has %s."
              .formatted(name, folder.locate(SNAPSHOTS), new TreeSet<>(backups.keySet())));
    }
    return manifest(name, size);
  }

  /** Reads every segment of a backup, and fails unless each has its checksum. */
  public void check(Manifest manifest) {
    manifest.segments().forEach(segment -> read(segment.ref(), _ -> {}));
  }

  /**
   * Pushes every column of a table's rows, with those that stand for deleted keys.
   *
   * @param memory holds one segment at a time
   */
  public void readRows(Manifest.Table table, MemoryReservation memory, Consumer<Batch> sink) {
    Scratch scratch = new Scratch();
    Scratch.Mark empty = scratch.mark();
    for (SegmentState state : table.segments()) {
      memory.resize(state.ref().length());
      Segment segment =
          new Segment(table.descriptor(), state.ref(), fetch(state.ref()), new PageCache(0));
      for (int block = 0; block < segment.blockCount(); block++) {
        checkpoint.run();
        int[] rows = scratch.ints();
        int count = 0;
        for (int row = 0; row < segment.rowCount(block); row++) {
          rows[count] = row;
          count += state.isDead(block * Batch.MAX_ROWS + row) ? 0 : 1;
        }
        List<Page> pages = new ArrayList<>();
        for (ColumnDescriptor column : table.descriptor().columns()) {
          pages.add(segment.column(column.id()).page(block));
        }
        if (count > 0) {
          sink.accept(Batch.gathering(pages, rows, count, scratch));
        }
        scratch.release(empty);
      }
    }
  }

  private Manifest manifest(String name, long size) {
    byte[] file = Heap.newBytes(Math.toIntExact(size));
    folder.read(manifestOf(name), 0, file);
    return Manifest.parse(file, folder.locate(manifestOf(name)));
  }

  /** They were read back before the backup's manifest was written. None if that is unreadable. */
  private List<SegmentRef> segmentsOf(String backup, long size) {
    try {
      return manifest(backup, size).segments().map(SegmentState::ref).toList();
    } catch (SteleException _) {
      return List.of();
    }
  }

  private boolean isSound(SegmentRef segment) {
    try {
      read(segment, _ -> {});
      return true;
    } catch (SteleException e) {
      if (e.code() != ErrorCode.CORRUPT_DATA) {
        throw e;
      }
      return false;
    }
  }

  private SegmentRef store(SegmentRef segment, SegmentCopy copy) {
    try (FileFolder.Output out = folder.create(fileOf(segment))) {
      WholeSegment.read(
          segment,
          copy,
          piece -> {
            checkpoint.run();
            out.write(piece, 0, piece.length);
          });
      out.finish();
    }
    return segment;
  }

  /** One read of the whole is far quicker than one for each page, above all from S3. */
  private SegmentSource fetch(SegmentRef segment) {
    ByteBuffer bytes = ByteBuffer.wrap(Heap.newBytes(Math.toIntExact(segment.length())));
    read(segment, bytes::put);
    SegmentCopy copy = copyOf(segment, (target, offset) -> bytes.get((int) offset, target));
    return new SegmentSource() {
      @Override
      public <T> T read(SegmentRef ref, Function<SegmentCopy, T> reader) {
        return reader.apply(copy);
      }
    };
  }

  private void read(SegmentRef segment, Consumer<byte[]> pieces) {
    WholeSegment.read(
        segment,
        copyOf(
            segment,
            (target, offset) -> {
              checkpoint.run();
              folder.read(fileOf(segment), offset, target);
            }),
        pieces);
  }

  private SegmentCopy copyOf(SegmentRef segment, ObjLongConsumer<byte[]> reader) {
    return new SegmentCopy() {
      @Override
      public void read(long offset, byte[] target) {
        reader.accept(target, offset);
      }

      @Override
      public String place(long offset) {
        return "offset " + offset + " of " + folder.locate(fileOf(segment));
      }
    };
  }

  private static String manifestOf(String name) {
    return SNAPSHOTS + "/" + name;
  }

  private static String fileOf(SegmentRef segment) {
    return SEGMENTS + "/" + nameOf(segment);
  }

  private static String nameOf(SegmentRef segment) {
    return "%016x-%x-%x-%08x"
        .formatted(segment.fileId(), segment.offset(), segment.length(), segment.checksum());
  }
}
