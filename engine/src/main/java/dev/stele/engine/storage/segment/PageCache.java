package dev.stele.engine.storage.segment;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Keeps decoded pages within a budget of bytes, evicting by the CLOCK rule: a page that was used
 * since the hand last passed it stays for another round. Thread-safe.
 *
 * <p>A hit reads an array without a lock. Pages are immutable and reached through final fields, so
 * a racing reader sees either a whole page or none, and then merely decodes it again.
 */
public final class PageCache {
  /** Roughly the objects around a page's arrays. */
  private static final int PAGE_OVERHEAD = 200;

  private final long limit;

  /** Every cached page; the hand points at the first. */
  private final Deque<Entry> clock = new ArrayDeque<>();

  private long bytes;

  private record Entry(Slots<?> slots, int block) {}

  public PageCache(long limit) {
    this.limit = limit;
  }

  /** The heap that cached pages take now. */
  public synchronized long bytes() {
    return bytes;
  }

  /** Forgets the pages of segments that were {@linkplain Segment#evict evicted}. */
  public synchronized void compact() {
    clock.removeIf(entry -> entry.slots().pages[entry.block()] == null);
  }

  /** Room for the pages of this many blocks. */
  public <P> Slots<P> newSlots(int blocks) {
    return new Slots<>(blocks);
  }

  private synchronized void add(Slots<?> slots, int block, Object page, long weight) {
    if (slots.pages[block] != null || weight > Math.min(limit, Integer.MAX_VALUE)) {
      return;
    }
    bytes += weight;
    // Readers may keep marking pages as used, so second chances stop after one round.
    for (int chances = clock.size(); bytes > limit; chances--) {
      Entry entry = clock.removeFirst();
      boolean[] used = entry.slots().used;
      if (used[entry.block()] && chances > 0) {
        used[entry.block()] = false;
        clock.addLast(entry);
      } else {
        remove(entry.slots(), entry.block());
      }
    }
    slots.pages[block] = page;
    slots.weights[block] = (int) weight;
    clock.addLast(new Entry(slots, block));
  }

  private synchronized void remove(Slots<?> slots, int block) {
    if (slots.pages[block] != null) {
      bytes -= slots.weights[block];
      slots.pages[block] = null;
      slots.used[block] = false;
    }
  }

  /** The cached pages of one column or index of one segment, by number. */
  public final class Slots<P> {
    private final @Nullable Object[] pages;
    private final boolean[] used;
    private final int[] weights;

    private Slots(int blocks) {
      this.pages = new Object[blocks];
      this.used = new boolean[blocks];
      this.weights = new int[blocks];
    }

    @SuppressWarnings("unchecked") // Only put stores a page.
    public @Nullable P get(int block) {
      P page = (P) pages[block];
      // Writing only on a change keeps the cache line shared between cores.
      if (page != null && !used[block]) {
        used[block] = true;
      }
      return page;
    }

    public void put(int block, P page, long retainedBytes) {
      add(this, block, page, retainedBytes + PAGE_OVERHEAD);
    }

    public void clear() {
      for (int block = 0; block < pages.length; block++) {
        remove(this, block);
      }
    }
  }
}
