package dev.stele.engine.storage.tablet;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.RowIds;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.TableSources;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.local.FileIds;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.segment.SegmentSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A node's segments: the files that hold them, and the tables that they form. Thread-safe. */
public final class SegmentStore implements SegmentSource, AutoCloseable {
  private final LocalCopies local;
  private final RemoteCopies remote;
  private final PageCache cache;

  /** By table id, the newest version that a query has asked for. */
  private final Map<Long, StoredTable> tables = new ConcurrentHashMap<>();

  /** The segments that queries have opened, and that may have pages in the cache. */
  private final Map<SegmentRef, StoredSplit> opened = new HashMap<>();

  /** A store that keeps up to {@code cacheBytes} of decoded pages on the heap. */
  public SegmentStore(LocalCopies local, RemoteCopies remote, long cacheBytes) {
    this.local = local;
    this.remote = remote;
    this.cache = new PageCache(cacheBytes);
  }

  /** A store that reads only what is written through it. */
  public SegmentStore(SegmentFiles files, long cacheBytes) {
    this(new LocalCopies(files), RemoteCopies.NONE, cacheBytes);
  }

  /** Tries this node's copy, and then those of the others. */
  @Override
  public <T> T read(SegmentRef segment, Function<SegmentCopy, T> reader) {
    try {
      return local.read(segment, reader);
    } catch (SteleException e) {
      if (!SegmentSource.blamesCopy(e)) {
        throw e;
      }
      return remote.read(segment, reader, e);
    }
  }

  /** The tables of a snapshot. They stay readable for as long as it is leased, dropped or not. */
  public TableSources at(Snapshot snapshot) {
    return name -> table(snapshot, name);
  }

  /** The heap that cached pages take now. */
  public long cachedBytes() {
    return cache.bytes();
  }

  public PageCache pages() {
    return cache;
  }

  public LocalCopies local() {
    return local;
  }

  /** The files, for writers. */
  public SegmentFiles files() {
    return local.files();
  }

  /** An id, in the main folder, for a file to build segments in. */
  public long newFileId() {
    return FileIds.newOriginal();
  }

  /** Removes a writer's file, unless a commit has or may have named a segment of it. */
  public void discard(long fileId) {
    local.discard(fileId);
  }

  @Override
  public void close() {
    local.close();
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

  private TableSource table(Snapshot snapshot, TableName name) {
    TableState sealed = snapshot.table(name);
    List<SegmentRef> unsealed = snapshot.jobs().unsealed(sealed.descriptor().id());
    if (!unsealed.isEmpty() && !areReachable(unsealed, snapshot.holders())) {
      return new SealedPart(open(sealed, List.of()), new RowIds(snapshot.queried(name)));
    }
    StoredTable known = tables.get(sealed.descriptor().id());
    return known != null && known.is(sealed, unsealed)
        ? known
        : open(snapshot.queried(name), unsealed);
  }

  private boolean areReachable(List<SegmentRef> segments, Holders holders) {
    return segments.stream()
        .map(holders::sound)
        .distinct()
        .allMatch(nodes -> nodes.stream().anyMatch(remote::answers));
  }

  /** The state has the unsealed segments too. */
  private synchronized StoredTable open(TableState state, List<SegmentRef> unsealed) {
    TableDescriptor descriptor = state.descriptor();
    StoredTable known = tables.get(descriptor.id());
    if (known != null && known.is(state, unsealed)) {
      return known;
    }
    StoredTable table =
        new StoredTable(state, unsealed, known, segment -> open(descriptor, segment));
    if (known == null || known.version() <= table.version()) {
      tables.put(descriptor.id(), table);
    }
    return table;
  }

  private StoredSplit open(TableDescriptor table, SegmentState state) {
    StoredSplit split = new StoredSplit(new Segment(table, state.ref(), this, cache), state, cache);
    StoredSplit superseded = opened.put(state.ref(), split);
    if (superseded != null) {
      superseded.evict();
    }
    return split;
  }
}
