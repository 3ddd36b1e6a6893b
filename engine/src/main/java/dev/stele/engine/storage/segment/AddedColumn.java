package dev.stele.engine.storage.segment;

import dev.stele.api.expression.Literal;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Constants;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;

/** A column that was added after the segment was written, and so has one value in every row. */
final class AddedColumn implements SegmentColumn {
  private final Literal value;
  private final SegmentBytes segment;
  private final ZoneMap zoneMap;

  /** A full block, and a shorter last one. */
  private final PageCache.Slots<Page> cached;

  AddedColumn(Literal value, SegmentBytes segment, PageCache cache) {
    this.value = value;
    this.segment = segment;
    this.zoneMap = value.isNull() ? ZoneMaps.ONLY_NULLS : new ZoneMap(value, value, false, true);
    this.cached = cache.newSlots(2);
  }

  @Override
  public ZoneMap zoneMap() {
    return zoneMap;
  }

  @Override
  public ZoneMap zoneMap(int block) {
    return zoneMap;
  }

  @Override
  public Page page(int block) {
    int size = segment.rowCount(block);
    int slot = size == Batch.MAX_ROWS ? 0 : 1;
    Page page = cached.get(slot);
    if (page == null) {
      page = Page.of(Constants.repeat(value, size));
      cached.put(slot, page, page.retainedBytes());
    }
    return page;
  }

  @Override
  public long nullCount() {
    return value.isNull() ? segment.rowCount() : 0;
  }

  @Override
  public DistinctSketch readSketch() {
    DistinctSketch sketch = new DistinctSketch();
    sketch.add(Constants.repeat(value, 1), Scratch.forOneRow());
    return sketch;
  }

  @Override
  public void evict() {
    cached.clear();
  }
}
