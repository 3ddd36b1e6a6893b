package dev.stele.engine.storage.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.storage.compaction.SizeTiers.Effort;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

/** Plays long histories of loads against the policy alone, and counts the rows that it rewrites. */
class SizeTiersTest {
  private static final int FULL = 1 << 20;
  private static final int LOADS = 20_000;

  private final List<SegmentState> tablet = new ArrayList<>();
  private long ids;
  private long loaded;
  private long rewritten;
  private int mostSegments;

  @Test
  void aStreamOfSmallLoadsIsRewrittenAFewTimes() {
    play(_ -> 100, Effort.BUSY);
    assertThat(rewritten).isLessThan(6 * loaded);
    assertThat(mostSegments).isLessThan(32);
    merge(Effort.QUIET);
    assertThat(tablet).hasSizeLessThanOrEqualTo(6);
  }

  @Test
  void aTrickleThatIsQuietAfterEveryLoadIsBoundedToo() {
    play(_ -> 5000, Effort.QUIET);
    assertThat(rewritten).isLessThan(8 * loaded);
    assertThat(tablet.size()).isLessThan((int) (2 * loaded / FULL));
  }

  @Test
  void loadsOfWildlyDifferentSizesStayFew() {
    Random random = new Random(1);
    play(_ -> (long) Math.min(FULL, 1 / Math.pow(random.nextDouble(), 2)), Effort.BUSY);
    assertThat(rewritten).isLessThan(4 * loaded);
    assertThat(new SizeTiers(tablet, Set.of()).isBehind()).isFalse();
  }

  @Test
  void sizesInWhichNoRunEverGrowsEnoughAreStillMerged() {
    for (int load = 1; load < 256; load++) {
      tablet.add(segment((long) Math.pow(5, Integer.numberOfTrailingZeros(load))));
    }
    merge(Effort.BUSY);
    assertThat(tablet).hasSizeLessThan(40);
  }

  @Test
  void fullSegmentsHideNoBacklog() {
    for (int load = 0; load < 300; load++) {
      tablet.add(segment(load < 150 ? FULL : 1));
    }
    assertThat(new SizeTiers(tablet, Set.of()).isBehind()).isTrue();
  }

  private void play(IntToLongFunction rows, Effort effort) {
    for (int load = 0; load < LOADS; load++) {
      tablet.add(segment(rows.applyAsLong(load)));
      loaded += tablet.getLast().liveRows();
      mostSegments = Math.max(mostSegments, tablet.size());
      merge(effort);
    }
  }

  private void merge(Effort effort) {
    for (List<List<SegmentState>> runs = new SizeTiers(tablet, Set.of()).runs(effort);
        !runs.isEmpty();
        runs = new SizeTiers(tablet, Set.of()).runs(effort)) {
      for (List<SegmentState> run : runs) {
        long rows = run.stream().mapToLong(SegmentState::liveRows).sum();
        assertThat(rows).isLessThanOrEqualTo(FULL);
        rewritten += rows;
        int at = tablet.indexOf(run.getFirst());
        tablet.subList(at, at + run.size()).clear();
        tablet.add(at, segment(rows));
      }
    }
  }

  private SegmentState segment(long rows) {
    return SegmentState.of(new SegmentRef(1, ids++, 0, rows, rows, 0));
  }
}
