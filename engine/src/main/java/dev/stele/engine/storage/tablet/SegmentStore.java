package dev.stele.engine.storage.tablet;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.TableSources;
import dev.stele.engine.storage.file.LocalSegmentFiles;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** A node's segments: the files that hold them, and the tables that they form. Thread-safe. */
public final class SegmentStore implements AutoCloseable {
  private final SegmentFiles files;
  private final PageCache cache;
  private final FileReaper reaper;
  private final SecureRandom fileIds = new SecureRandom();

  /** By table id, the newest version that a query has asked for. */
  private final Map<Long, StoredTable> tables = new ConcurrentHashMap<>();

  /** Tables of earlier snapshots may have been dropped, so they are no longer kept. */
  private long reclaimedSequence;

  /** A store that keeps up to {@code cacheBytes} of decoded pages on the heap. */
  public SegmentStore(SegmentFiles files, long cacheBytes) {
    this.files = files;
    this.cache = new PageCache(cacheBytes);
    this.reaper = new FileReaper(files);
  }

  /** Opens or creates a folder of segment files, and changes none of them. */
  public static SegmentStore open(Path folder, long cacheBytes) {
    try {
      return new SegmentStore(new LocalSegmentFiles(folder), cacheBytes);
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot open " + folder + ": " + e, e);
    }
  }

  /** The tables of a snapshot. They stay readable for as long as they are held, dropped or not. */
  public TableSources at(Snapshot snapshot) {
    return name -> table(snapshot.table(name), snapshot.sequence());
  }

  /** Whether the folder holds no segment file. */
  public boolean isEmpty() {
    return listFiles().isEmpty();
  }

  /**
   * Removes every file that the snapshot does not refer to. Call it only at start, with all of the
   * metadata recovered and before any load.
   */
  public void sweep(Snapshot recovered) {
    Set<Long> live = filesOf(recovered);
    listFiles().stream().filter(file -> !live.contains(file)).forEach(reaper::delete);
  }

  /**
   * Removes what was dropped between two snapshots, once no query can read it. Files of loads that
   * {@code before} does not include are never touched.
   */
  public synchronized void reclaim(Snapshot before, Snapshot after) {
    reclaimedSequence = Math.max(reclaimedSequence, after.sequence());
    Set<SegmentRef> kept = after.segments().collect(Collectors.toSet());
    for (TableState table : before.tables().toList()) {
      List<SegmentRef> dropped = table.segments().filter(ref -> !kept.contains(ref)).toList();
      if (!dropped.isEmpty() || after.findTable(table.descriptor().name()).isEmpty()) {
        StoredTable open = tables.remove(table.descriptor().id());
        if (open != null) {
          open.evict();
        }
      }
    }
    cache.compact();
    reaper.retire(before.segments().filter(ref -> !kept.contains(ref)).toList(), filesOf(after));
  }

  /** The files, for writers. */
  public SegmentFiles files() {
    return files;
  }

  /** An id of 63 random bits: no counter has to survive a crash for ids never to come again. */
  public long newFileId() {
    return fileIds.nextLong() >>> 1;
  }

  /** Removes a file that no commit refers to or ever will. */
  public void discard(long fileId) {
    reaper.delete(fileId);
  }

  @Override
  public void close() {
    try {
      files.close();
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot close the segment files: " + e, e);
    }
  }

  private TableSource table(TableState state, long sequence) {
    StoredTable known = tables.get(state.descriptor().id());
    return known != null && known.version() == state.version() ? known : open(state, sequence);
  }

  private synchronized StoredTable open(TableState state, long sequence) {
    TableDescriptor descriptor = state.descriptor();
    StoredTable known = tables.get(descriptor.id());
    if (known != null && known.version() == state.version()) {
      return known;
    }
    StoredTable table =
        new StoredTable(
            state,
            known,
            each -> new StoredSplit(new Segment(descriptor, each.ref(), files, cache), each, cache));
    if (sequence >= reclaimedSequence && (known == null || known.version() < table.version())) {
      tables.put(descriptor.id(), table);
    }
    return table;
  }

  private Set<Long> listFiles() {
    try {
      return files.list();
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot list the segment files: " + e, e);
    }
  }

  private static Set<Long> filesOf(Snapshot snapshot) {
    return snapshot.segments().map(SegmentRef::fileId).collect(Collectors.toSet());
  }
}
