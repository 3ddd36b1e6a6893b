package dev.stele.engine.load.commit;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletState;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds rows again after compaction has moved them, by their values. Equal rows cannot be told
 * apart, so any will do; a row that has no equal left has been changed by another commit.
 */
final class MovedRows {
  /** What a row's fingerprint, its hash and their map entries take. */
  private static final int BYTES_PER_ROW = 160;

  private final Metadata metadata;
  private final SegmentStore store;
  private final MemoryBudget memory;
  private final long snapshot;

  /** For the rows of the snapshot with this sequence, which their reader keeps leased. */
  MovedRows(Metadata metadata, SegmentStore store, MemoryBudget memory, long snapshot) {
    this.metadata = metadata;
    this.store = store;
    this.memory = memory;
    this.snapshot = snapshot;
  }

  long snapshot() {
    return snapshot;
  }

  /** The same rows in segments that the table has now. Fails with CONFLICT if one is gone. */
  List<RowChange.Deletion> follow(List<RowChange.Deletion> deletions, TableState now) {
    Set<SegmentRef> present = now.segments().collect(Collectors.toSet());
    List<RowChange.Deletion> followed = new ArrayList<>();
    Map<Long, List<RowChange.Deletion>> moved = new HashMap<>();
    for (RowChange.Deletion deletion : deletions) {
      SegmentRef segment = deletion.segment();
      if (present.contains(segment)) {
        followed.add(deletion);
      } else {
        moved.computeIfAbsent(segment.tabletId(), _ -> new ArrayList<>()).add(deletion);
      }
    }
    if (moved.isEmpty()) {
      return followed;
    }
    try (SnapshotLease lease = metadata.leaseAt(snapshot)) {
      TableState read = lease.snapshot().sameTable(now.descriptor().name(), now.descriptor().id());
      moved.forEach(
          (tablet, rows) ->
              followed.addAll(find(rows, Set.copyOf(read.segments(tablet)), now, tablet)));
    }
    return followed;
  }

  private List<RowChange.Deletion> find(
      List<RowChange.Deletion> moved, Set<SegmentRef> old, TableState now, long tablet) {
    TableDescriptor table = now.descriptor();
    List<SegmentState> newer =
        now.existing(tablet).segments().stream().filter(each -> !old.contains(each.ref())).toList();
    try (MemoryReservation reservation = memory.newReservation("A change to " + table.name())) {
      reservation.resize(
          BYTES_PER_ROW * moved.stream().mapToLong(each -> each.rows().size()).sum());
      Wanted wanted = new Wanted(table.columns());
      for (RowChange.Deletion deletion : moved) {
        visit(
            table,
            deletion.segment(),
            deletion.rows(),
            (block, row, hash, _) -> wanted.add(block, row, hash));
      }
      List<RowChange.Deletion> found = new ArrayList<>();
      for (SegmentState segment : newer) {
        RoaringBitmap rows = take(wanted, table, segment);
        if (!rows.isEmpty()) {
          found.add(new RowChange.Deletion(segment.ref(), RowSet.of(rows)));
        }
      }
      if (!wanted.counts.isEmpty()) {
        throw TabletState.conflict();
      }
      return found;
    }
  }

  private RoaringBitmap take(Wanted wanted, TableDescriptor table, SegmentState segment) {
    RowSet all = RowSet.of(RoaringBitmap.bitmapOfRange(0, segment.ref().rowCount()));
    RoaringBitmap taken = new RoaringBitmap();
    visit(
        table,
        segment.ref(),
        all.minus(segment.deleted()),
        (block, row, hash, position) -> {
          if (wanted.take(block, row, hash)) {
            taken.add(position);
          }
        });
    return taken;
  }

  private void visit(TableDescriptor table, SegmentRef ref, RowSet rows, Visitor visitor) {
    Segment segment = new Segment(table, ref, store, new PageCache(0));
    Scratch scratch = new Scratch();
    for (int block = 0; block < segment.blockCount(); block++) {
      int first = block * Batch.MAX_ROWS;
      int size = segment.rowCount(block);
      if (rows.countBetween(first, first + size) == 0) {
        continue;
      }
      Scratch.Mark mark = scratch.mark();
      List<Vector> columns = new ArrayList<>();
      for (ColumnDescriptor column : table.columns()) {
        columns.add(segment.column(column.id()).page(block).read(scratch));
      }
      long[] hashes = VectorHash.ofRows(columns, scratch);
      for (int row = 0; row < size; row++) {
        if (rows.contains(first + row)) {
          visitor.accept(columns, row, hashes[row], first + row);
        }
      }
      scratch.release(mark);
    }
  }

  private interface Visitor {
    void accept(List<Vector> block, int row, long hash, int positionInSegment);
  }

  /** A multiset of rows. The quick hash only spares most other rows their fingerprint. */
  private static final class Wanted {
    private final List<ColumnDescriptor> columns;
    private final Set<Long> hashes = new HashSet<>();
    private final Map<UUID, Integer> counts = new HashMap<>();
    private final MessageDigest digest = sha256();

    Wanted(List<ColumnDescriptor> columns) {
      this.columns = columns;
    }

    void add(List<Vector> block, int row, long hash) {
      hashes.add(hash);
      counts.merge(fingerprint(block, row), 1, Integer::sum);
    }

    boolean take(List<Vector> block, int row, long hash) {
      if (!hashes.contains(hash)) {
        return false;
      }
      UUID fingerprint = fingerprint(block, row);
      Integer left = counts.remove(fingerprint);
      if (left != null && left > 1) {
        counts.put(fingerprint, left - 1);
      }
      return left != null;
    }

    /** 128 bits of the SHA-256 of the row as SQL, in which text is quoted. */
    private UUID fingerprint(List<Vector> block, int row) {
      for (int i = 0; i < block.size(); i++) {
        Literal value = block.get(i).literal(row, columns.get(i).type());
        digest.update((value + ",").getBytes(StandardCharsets.UTF_8));
      }
      ByteBuffer bits = ByteBuffer.wrap(digest.digest());
      return new UUID(bits.getLong(), bits.getLong());
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
