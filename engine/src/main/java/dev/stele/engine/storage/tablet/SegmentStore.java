package dev.stele.engine.storage.tablet;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.TableSources;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's segments: the files that hold them, and the tables that they form. Thread-safe. */
public final class SegmentStore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentStore.class);

  private final SegmentFiles files;
  private final PageCache cache;
  private final SecureRandom random = new SecureRandom();

  /** By table id, the newest version that a query has asked for. */
  private final Map<Long, StoredTable> tables = new ConcurrentHashMap<>();

  /** The segments that queries have opened, and that may have pages in the cache. */
  private final Map<SegmentRef, StoredSplit> opened = new HashMap<>();

  /** A store that keeps up to {@code cacheBytes} of decoded pages on the heap. */
  public SegmentStore(SegmentFiles files, long cacheBytes) {
    this.files = files;
    this.cache = new PageCache(cacheBytes);
  }

  /** The tables of a snapshot. They stay readable for as long as it is leased, dropped or not. */
  public TableSources at(Snapshot snapshot) {
    return name -> table(snapshot.table(name));
  }

  /** The heap that cached pages take now. */
  public long cachedBytes() {
    return cache.bytes();
  }

  /** The files in the folders, committed or not. */
  public Set<Long> fileIds() {
    try {
      return files.list();
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot list the segment files: " + e, e);
    }
  }

  /** The files, for writers. */
  public SegmentFiles files() {
    return files;
  }

  /** An id of 63 random bits: no counter has to survive a crash for ids never to come again. */
  public long newFileId() {
    return Tier.HOT.fileId(random.nextLong());
  }

  /** Removes a file that nothing will read. A failure wastes its space until the next start. */
  public void discard(long fileId) {
    try {
      files.delete(fileId);
    } catch (IOException e) {
      LOG.warn("Cannot remove the unused file {}: {}", files.describe(fileId), e.toString());
    }
  }

  @Override
  public void close() {
    try {
      files.close();
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot close the segment files: " + e, e);
    }
  }

  /** Drops what is cached of segments that nothing can read, and of tables that have gone. */
  synchronized void forget(List<SegmentRef> segments, Snapshot latest) {
    tables
        .keySet()
        .retainAll(latest.tables().map(t -> t.descriptor().id()).collect(Collectors.toSet()));
    List<StoredSplit> splits =
        segments.stream().map(opened::remove).filter(Objects::nonNull).toList();
    if (!splits.isEmpty()) {
      splits.forEach(StoredSplit::evict);
      cache.compact();
    }
  }

  private TableSource table(TableState state) {
    StoredTable known = tables.get(state.descriptor().id());
    return known != null && known.version() == state.version() ? known : open(state);
  }

  private synchronized StoredTable open(TableState state) {
    TableDescriptor descriptor = state.descriptor();
    StoredTable known = tables.get(descriptor.id());
    if (known != null && known.version() == state.version()) {
      return known;
    }
    StoredTable table = new StoredTable(state, known, segment -> open(descriptor, segment));
    if (known == null || known.version() < table.version()) {
      tables.put(descriptor.id(), table);
    }
    return table;
  }

  private StoredSplit open(TableDescriptor table, SegmentState state) {
    StoredSplit split =
        new StoredSplit(new Segment(table, state.ref(), files, cache), state, cache);
    StoredSplit superseded = opened.put(state.ref(), split);
    if (superseded != null) {
      superseded.evict();
    }
    return split;
  }
}
