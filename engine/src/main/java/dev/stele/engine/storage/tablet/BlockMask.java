package dev.stele.engine.storage.tablet;

import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.source.LiveBlock;
import dev.stele.engine.source.Split;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.roaringbitmap.PeekableIntIterator;

/**
 * A bit for each live row of a block. Picking rows from a page costs more than reading it whole, so
 * a block that is scanned again and again unchanged gets pages of just its live rows. Thread-safe.
 */
final class BlockMask implements LiveBlock {
  private static final int SCANS_BEFORE_PACKING = 1;

  /** A page that the cache dropped shows that it is short of room, so packing rests a while. */
  private static final int SCANS_AFTER_EVICTION = 32;

  private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

  private final Split split;
  private final int block;
  private final PageCache cache;
  private final long[] live;
  private final int liveRows;

  /** By column id. */
  private final Map<Integer, PageCache.Slots<Page>> pages = new ConcurrentHashMap<>();

  /** Racing scans may miscount, which changes speed only. */
  private int scansUntilPacking = SCANS_BEFORE_PACKING;

  BlockMask(Split split, int block, RowSet deleted, PageCache cache) {
    this.split = split;
    this.block = block;
    this.cache = cache;
    int first = block * Batch.MAX_ROWS;
    int size = split.rowCount(block);
    this.live = new long[Math.ceilDiv(size, Long.SIZE)];
    Arrays.fill(live, -1);
    live[live.length - 1] >>>= live.length * Long.SIZE - size;
    int count = size;
    PeekableIntIterator rows = deleted.iterator();
    rows.advanceIfNeeded(first);
    for (; rows.hasNext() && rows.peekNext() < first + size; count--) {
      int row = rows.next() - first;
      live[row / Long.SIZE] &= ~(1L << row);
    }
    this.liveRows = count;
  }

  @Override
  public int liveRows() {
    return liveRows;
  }

  @Override
  public int select(int[] out) {
    int count = 0;
    for (int word = 0; word < live.length; word++) {
      for (long bits = live[word]; bits != 0; bits &= bits - 1) {
        out[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return count;
  }

  @Override
  public void flag(int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (live[rows[i] >>> 6] >>> rows[i]) & 1;
    }
  }

  @Override
  public boolean isWorthPacking() {
    if (scansUntilPacking <= 0) {
      return true;
    }
    scansUntilPacking--;
    return false;
  }

  @Override
  public Page page(int columnId) {
    PageCache.Slots<Page> slot = pages.get(columnId);
    if (slot != null) {
      Page cached = slot.get(0);
      if (cached != null) {
        return cached;
      }
      scansUntilPacking = SCANS_AFTER_EVICTION;
      pages.remove(columnId);
      return pack(columnId);
    }
    Page page = pack(columnId);
    slot = cache.newSlots(1);
    slot.put(0, page, page.retainedBytes());
    pages.put(columnId, slot);
    return page;
  }

  void evict() {
    pages.values().forEach(PageCache.Slots::clear);
  }

  private Page pack(int columnId) {
    Page whole = split.column(columnId).page(block);
    Scratch scratch = SCRATCH.get();
    Scratch.Mark mark = scratch.mark();
    int[] rows = scratch.ints();
    Page page = Page.of(outOfScratch(whole.gather(rows, select(rows), scratch)));
    scratch.release(mark);
    return page;
  }

  /** Copies the arrays that a page would take over. Text stays where the whole page has it. */
  private static Vector outOfScratch(Vector vector) {
    int size = vector.size();
    boolean[] nulls = vector.nulls() == null ? null : Arrays.copyOf(vector.nulls(), size);
    return switch (vector) {
      case LongVector _, DictionaryVector _ -> vector.with(size, nulls);
      case DoubleVector doubles ->
          new DoubleVector(size, Arrays.copyOf(doubles.values(), size), nulls);
      case Int128Vector wide ->
          new Int128Vector(
              size, Arrays.copyOf(wide.high(), size), Arrays.copyOf(wide.low(), size), nulls);
      case StringVector text ->
          new StringVector(
              size,
              text.bytes(),
              Arrays.copyOf(text.starts(), size),
              Arrays.copyOf(text.lengths(), size),
              nulls);
    };
  }
}
