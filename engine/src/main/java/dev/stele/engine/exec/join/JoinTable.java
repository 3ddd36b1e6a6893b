package dev.stele.engine.exec.join;

import dev.stele.engine.exec.hash.KeyBitmap;
import dev.stele.engine.exec.hash.KeyIndex;
import dev.stele.engine.exec.hash.KeyLookup;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.JoinKey;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.Nulls;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A join's build side, with its rows listed by key. Immutable. */
final class JoinTable {
  private static final int NO_KEY = -1;

  private final List<JoinKey> joinKeys;
  private final int rowCount;
  private final List<Vector> keys;
  private final List<VectorSource> payload;
  private final @Nullable KeyBitmap bitmap;
  private final KeyIndex index;

  /** The rows, ordered by the number of their key. */
  private final int[] rows;

  /** Where each key's rows start, and at the end their count; null if every key has one row. */
  private final int @Nullable [] starts;

  private final @Nullable RangeIndex ranges;

  JoinTable(
      HashJoin node,
      int rowCount,
      List<Vector> keys,
      List<Vector> payload,
      RangeBounds bounds,
      long spareBytes,
      Worker worker) {
    this.joinKeys = node.keys();
    this.rowCount = rowCount;
    this.keys = keys;
    this.payload = payload.stream().map(JoinTable::keepingTextCoded).toList();
    this.bitmap =
        keys.size() == 1 && !joinKeys.getFirst().nullSafe()
            ? KeyBitmap.of(keys.getFirst(), spareBytes)
            : null;
    this.index =
        new KeyIndex(
            joinKeys.stream().map(key -> key.build().type()).toList(),
            bitmap == null && !keys.isEmpty() ? rowCount : 0);
    boolean needsRows = bitmap == null || node.needsBuildRows();
    int[] ids = needsRows ? numberRows(worker) : new int[0];
    index.freeze();
    int keyCount = bitmap != null ? bitmap.size() : index.size();
    if (!node.needsBuildRows()) {
      starts = null;
      rows = new int[0];
    } else {
      starts = keyCount == rowCount ? null : countRows(ids, keyCount);
      rows = starts == null ? invert(ids) : listRows(ids, starts);
    }
    ranges =
        starts != null && rows.length / RangeIndex.LEAST_ROWS_PER_KEY >= Math.max(1, keyCount)
            ? RangeIndex.build(bounds, this.payload, rows, starts, worker)
            : null;
  }

  int rowCount() {
    return rowCount;
  }

  Vector key(int position) {
    return keys.get(position);
  }

  /** The set of the one key column's values, if that is how rows are found. */
  @Nullable KeyBitmap bitmap() {
    return bitmap;
  }

  List<VectorSource> payload() {
    return payload;
  }

  int[] rows() {
    return rows;
  }

  int @Nullable [] starts() {
    return starts;
  }

  @Nullable RangeIndex ranges() {
    return ranges;
  }

  /** A lookup for one thread, in which NULL matches only on null-safe keys. */
  KeyLookup newLookup() {
    KeyBitmap exact = bitmap;
    if (exact != null) {
      return (probe, found, ids) -> exact.find(probe.column(0), found, ids);
    }
    KeyLookup lookup = index.newLookup();
    return (probe, found, ids) -> {
      int count = lookup.find(probe, found, ids);
      for (int i = 0; i < joinKeys.size(); i++) {
        boolean[] nulls = probe.column(i).nulls();
        if (nulls != null && !joinKeys.get(i).nullSafe()) {
          count = removeNulls(nulls, found, ids, count);
        }
      }
      return count;
    };
  }

  /** The heap that the table takes besides the rows' values. */
  long indexBytes() {
    return index.retainedBytes()
        + (bitmap == null ? 0 : bitmap.retainedBytes())
        + (ranges == null ? 0 : ranges.retainedBytes())
        + ((long) rows.length + (starts == null ? 0 : starts.length)) * Integer.BYTES;
  }

  /** The number of each row's key. */
  private int[] numberRows(Worker worker) {
    Scratch scratch = worker.scratch();
    int[] ids = new int[rowCount];
    Scratch.Mark mark = scratch.mark();
    for (int from = 0; from < rowCount; from += Batch.MAX_ROWS) {
      worker.checkpoint();
      int count = Math.min(Batch.MAX_ROWS, rowCount - from);
      Batch slice = Batch.slicing(keys, from, count, scratch);
      if (bitmap == null) {
        System.arraycopy(index.add(slice), 0, ids, from, count);
      } else {
        int[] found = scratch.ints();
        int[] numbers = scratch.ints();
        int present = bitmap.find(slice.column(0), found, numbers);
        Arrays.fill(ids, from, from + count, NO_KEY);
        for (int i = 0; i < present; i++) {
          ids[from + found[i]] = numbers[i];
        }
      }
      scratch.release(mark);
    }
    return ids;
  }

  private static int[] invert(int[] ids) {
    int[] rows = new int[ids.length];
    for (int row = 0; row < ids.length; row++) {
      rows[ids[row]] = row;
    }
    return rows;
  }

  /** Where each key's rows end; {@link #listRows} moves these back to where they start. */
  private static int[] countRows(int[] ids, int keyCount) {
    int[] ends = new int[keyCount + 1];
    for (int id : ids) {
      if (id != NO_KEY) {
        ends[id]++;
      }
    }
    for (int id = 1; id <= keyCount; id++) {
      ends[id] += ends[id - 1];
    }
    return ends;
  }

  private static int[] listRows(int[] ids, int[] ends) {
    int[] rows = new int[ends[ends.length - 1]];
    for (int row = ids.length - 1; row >= 0; row--) {
      if (ids[row] != NO_KEY) {
        rows[--ends[ids[row]]] = row;
      }
    }
    return rows;
  }

  private static int removeNulls(boolean[] nulls, int[] found, int[] ids, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      found[kept] = found[i];
      ids[kept] = ids[i];
      kept += nulls[found[kept]] ? 0 : 1;
    }
    return kept;
  }

  /** Text leaves the table as codes, so that operators above work once for each build row. */
  private static VectorSource keepingTextCoded(Vector column) {
    return column instanceof StringVector text
        ? new CodedText(text, text.with(text.size(), null))
        : column;
  }

  private record CodedText(StringVector text, StringVector dictionary) implements VectorSource {
    @Override
    public Vector read(Scratch scratch) {
      return text;
    }

    @Override
    public Vector gather(int[] rows, int count, Scratch scratch) {
      return new DictionaryVector(
          count, rows, dictionary, Nulls.gather(text.nulls(), rows, count, scratch));
    }
  }
}
