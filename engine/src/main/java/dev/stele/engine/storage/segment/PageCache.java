package dev.stele.engine.storage.segment;

import dev.stele.engine.vector.Page;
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

  private record Entry(Slots slots, int block) {}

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
  public Slots newSlots(int blocks) {
    return new Slots(blocks);
  }

  private synchronized void add(Slots slots, int block, Page page) {
    if (slots.pages[block] != null || weight(page) > limit) {
      return;
    }
    bytes += weight(page);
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
    clock.addLast(new Entry(slots, block));
  }

  private synchronized void remove(Slots slots, int block) {
    Page page = slots.pages[block];
    if (page != null) {
      bytes -= weight(page);
      slots.pages[block] = null;
      slots.used[block] = false;
    }
  }

  private static long weight(Page page) {
    return page.retainedBytes() + PAGE_OVERHEAD;
  }

  /** The cached pages of one column of one segment, by block. */
  public final class Slots {
    private final @Nullable Page[] pages;
    private final boolean[] used;

    private Slots(int blocks) {
      this.pages = new Page[blocks];
      this.used = new boolean[blocks];
    }

    public @Nullable Page get(int block) {
      Page page = pages[block];
      // Writing only on a change keeps the cache line shared between cores.
      if (page != null && !used[block]) {
        used[block] = true;
      }
      return page;
    }

    public void put(int block, Page page) {
      add(this, block, page);
    }

    public void clear() {
      for (int block = 0; block < pages.length; block++) {
        remove(this, block);
      }
    }
  }
}
