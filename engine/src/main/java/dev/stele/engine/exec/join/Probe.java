package dev.stele.engine.exec.join;

import dev.stele.engine.exec.hash.KeyBitmap;
import dev.stele.engine.exec.hash.KeyLookup;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Gather;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One worker's side of a join: looks batches up in the table and pushes what the join yields. */
final class Probe {
  /** When the mark of a row with no match is NULL, which depends on the whole build side. */
  enum UnknownMark {
    NEVER,
    FOR_NULL_KEYS,
    ALWAYS
  }

  private static final int LEAST_COPIED_PAIRS = 16;

  private final HashJoin node;
  private final UnknownMark unknownMark;
  private final JoinTable table;
  private final JoinExpressions expressions;
  private final KeyLookup lookup;
  private final Worker worker;
  private final Sink sink;

  /** Whether the join passes each row that has a match on once, and as it is. */
  private final boolean onlyFilters;

  /** Which build rows have matched, if the join needs to know. Workers only ever set these. */
  private final boolean @Nullable [] matchedBuildRows;

  /** For the current batch, which rows have matched, and which have met a NULL condition. */
  private boolean[] matched = new boolean[0];

  private boolean[] undecided = new boolean[0];

  Probe(
      HashJoin node,
      JoinTable table,
      UnknownMark unknownMark,
      JoinExpressions expressions,
      boolean @Nullable [] matchedBuildRows,
      Worker worker,
      Sink sink) {
    this.node = node;
    this.table = table;
    this.unknownMark = unknownMark;
    this.expressions = expressions;
    this.lookup = table.newLookup();
    this.matchedBuildRows = matchedBuildRows;
    this.worker = worker;
    this.sink = sink;
    boolean addsNothing =
        node.mode() == HashJoin.Mode.INNER && node.payload().isEmpty() && table.starts() == null;
    this.onlyFilters = !node.hasResidual() && (node.mode() == HashJoin.Mode.SEMI || addsNothing);
  }

  boolean accept(Batch batch) {
    return accept(batch, expressions.probeKeys().project(batch), null, true);
  }

  /**
   * Probes a table that may hold only some of the build rows that the batch can match.
   *
   * @param history what the batch has met in the tables of the others; null if there are none, or
   *     the join need not know
   * @param last whether no such table is to come
   */
  boolean accept(Batch batch, Batch keys, @Nullable BitSet history, boolean last) {
    Scratch scratch = batch.scratch();
    int[] rows = scratch.ints();
    int[] ids = scratch.ints();
    KeyBitmap bitmap = table.bitmap();
    int count =
        bitmap != null && (onlyFilters || !node.needsBuildRows())
            ? bitmap.select(keys, 0, rows)
            : lookup.find(keys, rows, ids);
    if (onlyFilters && history == null) {
      return count == 0 || sink.accept(worker, batch.filter(rows, count));
    }
    HashJoin.Mode mode = node.mode();
    if (mode.tracksProbeRows()) {
      matched = cleared(scratch.booleans(), batch.size());
      undecided = cleared(scratch.booleans(), batch.size());
    }
    if (!node.needsBuildRows()) {
      set(matched, rows, count);
    } else if (count > 0 && !joinMatches(batch, rows, ids, count)) {
      return false;
    }
    if (history != null) {
      exchange(history, batch.size());
    }
    return !last || conclude(batch, keys);
  }

  /** Adds the batch's flags to two bits for each row, and those bits to the flags. */
  private void exchange(BitSet history, int size) {
    for (int row = 0; row < size; row++) {
      matched[row] |= history.get(2 * row);
      undecided[row] |= history.get(2 * row + 1);
      history.set(2 * row, matched[row]);
      history.set(2 * row + 1, undecided[row]);
    }
  }

  /** Pushes what depends on whether a probe row has had any match. */
  private boolean conclude(Batch batch, Batch keys) {
    return switch (node.mode()) {
      case SEMI -> pushWhere(batch, true, null);
      case ANTI -> pushWhere(batch, false, null);
      case PROBE_OUTER, FULL -> pushWhere(batch, false, expressions.nullBuildRow());
      case MARK -> sink.accept(worker, batch.concat(marks(keys)));
      case INNER, BUILD_OUTER, BUILD_SEMI, BUILD_ANTI -> true;
    };
  }

  /** Pairs each found row with the build rows of its key, a batch of pairs at a time. */
  private boolean joinMatches(Batch batch, int[] rows, int[] ids, int count) {
    Scratch scratch = batch.scratch();
    int[] listed = table.rows();
    int[] starts = table.starts();
    if (starts == null) {
      int[] buildRows = Gather.ints(listed, ids, count, scratch);
      return joinPairs(batch.filter(rows, count), rows, buildRows);
    }
    if (matchedBuildRows != null && !node.hasResidual() && !node.mode().outputsPairs()) {
      markKeys(ids, count, starts, listed, matchedBuildRows);
      return true;
    }
    int[] from = Gather.ints(starts, ids, count, scratch);
    int[] to = scratch.ints();
    for (int i = 0; i < count; i++) {
      to[i] = starts[ids[i] + 1];
    }
    RangeIndex ranges = table.ranges();
    List<LongVector> bounds =
        ranges == null ? null : RangeBounds.evaluate(expressions.ranges().probeSide(), batch);
    if (ranges != null && bounds != null) {
      ranges.narrow(bounds, rows, count, from, to);
    }
    return joinStretches(batch, rows, count, from, to);
  }

  /** Pairs probe row {@code rows[i]} with the listed build rows in {@code [from[i], to[i])}. */
  private boolean joinStretches(Batch batch, int[] rows, int count, int[] from, int[] to) {
    Scratch scratch = batch.scratch();
    int[] listed = table.rows();
    boolean needsOneMatch = node.mode().tracksProbeRows() && !node.mode().outputsPairs();
    int[] probeRows = scratch.ints();
    int[] buildRows = scratch.ints();
    Scratch.Mark mark = scratch.mark();
    int pairs = 0;
    for (int i = 0; i < count; i++) {
      for (int at = from[i], end = to[i]; at < end; ) {
        if (end - at < LEAST_COPIED_PAIRS) {
          probeRows[pairs] = rows[i];
          buildRows[pairs++] = listed[at++];
        } else {
          int run = Math.min(end - at, Batch.MAX_ROWS - pairs);
          Arrays.fill(probeRows, pairs, pairs + run, rows[i]);
          System.arraycopy(listed, at, buildRows, pairs, run);
          pairs += run;
          at += run;
        }
        if (pairs == Batch.MAX_ROWS) {
          if (!joinPairs(batch.select(probeRows, pairs), probeRows, buildRows)) {
            return false;
          }
          pairs = 0;
          scratch.release(mark);
          worker.checkpoint();
          if (needsOneMatch && matched[rows[i]]) {
            break;
          }
        }
      }
    }
    return pairs == 0 || joinPairs(batch.select(probeRows, pairs), probeRows, buildRows);
  }

  /** Tests the rest of the condition on pairs of rows, and records and pushes those that pass. */
  private boolean joinPairs(Batch probeSide, int[] probeRows, int[] buildRows) {
    Scratch scratch = probeSide.scratch();
    int count = probeSide.size();
    Batch pairs = probeSide.concat(Batch.gathering(table.payload(), buildRows, count, scratch));
    int[] passedProbeRows = probeRows;
    int[] passedBuildRows = buildRows;
    if (node.hasResidual()) {
      int[] passed = scratch.ints();
      count =
          node.mode() == HashJoin.Mode.MARK
              ? selectTrueAndNoteNull(pairs, probeRows, passed)
              : expressions.residualFilter().select(pairs, passed);
      pairs = pairs.filter(passed, count);
      passedProbeRows = Gather.ints(probeRows, passed, count, scratch);
      passedBuildRows = Gather.ints(buildRows, passed, count, scratch);
    }
    if (node.mode().tracksProbeRows()) {
      set(matched, passedProbeRows, count);
    }
    if (matchedBuildRows != null) {
      set(matchedBuildRows, passedBuildRows, count);
    }
    return count == 0 || !node.mode().outputsPairs() || sink.accept(worker, pairs);
  }

  private int selectTrueAndNoteNull(Batch pairs, int[] probeRows, int[] passed) {
    LongVector results = (LongVector) expressions.residualValue().evaluate(pairs);
    int count = 0;
    for (int i = 0; i < pairs.size(); i++) {
      if (results.isNull(i)) {
        undecided[probeRows[i]] = true;
      } else if (results.values()[i] != 0) {
        passed[count++] = i;
      }
    }
    return count;
  }

  private boolean pushWhere(Batch batch, boolean wanted, @Nullable NullRow padding) {
    int[] rows = batch.scratch().ints();
    int count = rowsWhere(matched, 0, batch.size(), wanted, rows);
    if (count == 0) {
      return true;
    }
    Batch selected = batch.filter(rows, count);
    return sink.accept(
        worker,
        padding == null ? selected : selected.concat(padding.batch(count, batch.scratch())));
  }

  private Batch marks(Batch keys) {
    int size = keys.size();
    long[] marks = keys.scratch().longs();
    Vector nullAwareKey = unknownMark == UnknownMark.FOR_NULL_KEYS ? keys.column(0) : null;
    for (int row = 0; row < size; row++) {
      boolean metNull =
          unknownMark == UnknownMark.ALWAYS || (nullAwareKey != null && nullAwareKey.isNull(row));
      marks[row] = matched[row] ? 1 : 0;
      undecided[row] = !matched[row] && (undecided[row] || metNull);
    }
    return Batch.of(size, List.of(new LongVector(size, marks, undecided, 0, 1)), keys.scratch());
  }

  /** Writes the positions in {@code [from, to)} whose flag is as wanted, and counts them. */
  static int rowsWhere(boolean[] flags, int from, int to, boolean wanted, int[] rows) {
    int count = 0;
    for (int row = from; row < to; row++) {
      rows[count] = row;
      count += flags[row] == wanted ? 1 : 0;
    }
    return count;
  }

  /** Marks all the build rows of each key, but only the first time that the key turns up. */
  private static void markKeys(int[] ids, int count, int[] starts, int[] listed, boolean[] marks) {
    for (int i = 0; i < count; i++) {
      if (!marks[listed[starts[ids[i]]]]) {
        for (int at = starts[ids[i]]; at < starts[ids[i] + 1]; at++) {
          marks[listed[at]] = true;
        }
      }
    }
  }

  private static boolean[] cleared(boolean[] flags, int size) {
    Arrays.fill(flags, 0, size, false);
    return flags;
  }

  private static void set(boolean[] flags, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      // Reading first keeps workers from taking a shared cache line from each other.
      if (!flags[rows[i]]) {
        flags[rows[i]] = true;
      }
    }
  }
}
