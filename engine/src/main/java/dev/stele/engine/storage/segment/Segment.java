package dev.stele.engine.storage.segment;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.source.Split;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.vector.Batch;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A segment for reading: pages, column by column, and then a {@link Footer}. Each part is read when
 * it is first needed. Thread-safe; threads that race to read a part get equal results.
 */
public final class Segment implements Split {
  private final TableDescriptor table;
  private final SegmentBytes bytes;
  private final PageCache cache;
  private final Map<Integer, SegmentColumn> columns = new ConcurrentHashMap<>();
  private volatile @Nullable Footer footer;
  private volatile @Nullable KeyIndex keyIndex;

  public Segment(TableDescriptor table, SegmentRef ref, SegmentFiles files, PageCache cache) {
    this.table = table;
    this.bytes = new SegmentBytes(table.name(), ref, files);
    this.cache = cache;
  }

  public long rowCount() {
    return bytes.rowCount();
  }

  @Override
  public int rowCount(int block) {
    return rowCount(bytes, block);
  }

  static int rowCount(SegmentBytes segment, int block) {
    return (int) Math.min(Batch.MAX_ROWS, segment.rowCount() - (long) block * Batch.MAX_ROWS);
  }

  @Override
  public int blockCount() {
    return (int) Math.ceilDiv(bytes.rowCount(), Batch.MAX_ROWS);
  }

  @Override
  public SegmentColumn column(int columnId) {
    SegmentColumn column = columns.get(columnId);
    return column != null ? column : columns.computeIfAbsent(columnId, this::open);
  }

  @Override
  public BlockRange blocksBetween(RangeBound lower, RangeBound upper) {
    KeyIndex index = keyIndex;
    if (index == null) {
      index = new KeyIndex(footer().keyIndex(), table.columns(), blockCount());
      keyIndex = index;
    }
    return index.blocksBetween(lower, upper);
  }

  /** Lets the cache drop this segment's pages before any others. They can still be read again. */
  public void evict() {
    columns.values().forEach(SegmentColumn::evict);
  }

  private SegmentColumn open(int columnId) {
    ColumnDescriptor column = table.column(columnId);
    return new SegmentColumn(column, footer().directory(column), bytes, blockCount(), cache);
  }

  private Footer footer() {
    Footer read = footer;
    if (read == null) {
      read = new Footer(bytes);
      footer = read;
    }
    return read;
  }
}
