package dev.stele.engine.storage.compaction;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.segment.SegmentSource;
import dev.stele.engine.storage.segment.SegmentTask;
import dev.stele.engine.storage.segment.UnsortedRows;
import dev.stele.engine.vector.Scratch;
import java.util.ArrayList;
import java.util.List;

/** Joins segments into as few as memory allows, for loads and compaction alike. Not thread-safe. */
public final class MergePlan {
  private final TableDescriptor table;
  private final SegmentSource source;
  private final Runnable checkpoint;
  private final PageCache noCache = new PageCache(0);
  private final Scratch scratch = new Scratch();

  /** A segment to write, and where its rows come from, in order. */
  public record Merge(List<StoredRows> pieces, long workBytes) {
    public SegmentTask task() {
      int rows = pieces.stream().mapToInt(StoredRows::size).sum();
      long tabletId = pieces.getFirst().source().tabletId();
      return new SegmentTask(new UnsortedRows(tabletId, rows, pieces), workBytes);
    }
  }

  /** The {@code checkpoint} runs before each page is read, and may throw to stop the work. */
  public MergePlan(TableDescriptor table, SegmentSource source, Runnable checkpoint) {
    this.table = table;
    this.source = source;
    this.checkpoint = checkpoint;
  }

  /**
   * Segments with all but the dead rows of these, which belong to one tablet. Each takes at most
   * this much memory to write, unless a single block takes more.
   */
  public List<Merge> merge(List<SegmentState> segments, long memory) {
    long mostWork = Math.min(memory, SegmentTask.FULL_WORK_BYTES);
    List<Merge> merges = new ArrayList<>();
    List<StoredRows> pieces = new ArrayList<>();
    int rows = 0;
    long work = 0;
    for (StoredRows piece : blocks(segments)) {
      long more = SegmentTask.work(table, piece.size(), piece.longestText(scratch));
      if (rows > 0 && (rows >= SegmentTask.FULL_ROWS || work + more > mostWork)) {
        merges.add(new Merge(pieces, work));
        pieces = new ArrayList<>();
        rows = 0;
        work = 0;
      }
      pieces.add(piece);
      rows += piece.size();
      work += more;
    }
    if (rows > 0) {
      merges.add(new Merge(pieces, work));
    }
    return merges;
  }

  private List<StoredRows> blocks(List<SegmentState> segments) {
    List<StoredRows> blocks = new ArrayList<>();
    for (SegmentState state : segments) {
      Segment segment = new Segment(table, state.ref(), source, noCache);
      RowSet dead = state.dead();
      for (int block = 0; block < segment.blockCount(); block++) {
        blocks.add(new StoredRows(table, state.ref(), segment, block, dead, checkpoint));
      }
    }
    blocks.removeIf(block -> block.size() == 0);
    return blocks;
  }
}
