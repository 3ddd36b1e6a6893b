package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The one way for segments into the metadata. */
final class Admission {
  private Admission() {}

  /**
   * Records who holds new segments of a table. Those that the snapshot has keep their holders.
   * Fails with UNAVAILABLE unless every segment is then on its tablet's quorum, and with CONFLICT
   * if a tablet is gone.
   *
   * @param replaced the inputs of a compaction; none for a load
   * @return a snapshot of the same sequence, to which the caller adds the segments
   */
  static Snapshot admit(
      Snapshot before,
      TableDescriptor table,
      List<SegmentRef> segments,
      List<SegmentRef> replaced,
      Receipts receipts) {
    Holders holders = before.holders();
    Map<Long, Integer> replacedCopies = holders.mostCopies(replaced);
    Map<Long, TabletPlace> places = TabletPlace.of(table, segments);
    List<Receipts.Receipt> valid = valid(receipts, before);
    Map<SegmentRef, Holders.Copies> admitted = new HashMap<>();
    Map<List<Long>, Holders.Copies> shared = new HashMap<>();
    for (SegmentRef segment : segments) {
      List<Long> nodes = holders.sound(segment);
      if (!holders.has(segment)) {
        nodes = signers(valid, segment);
        admitted.put(
            segment,
            shared.computeIfAbsent(nodes, it -> new Holders.Copies(List.copyOf(it), List.of())));
      }
      TabletPlace place = Objects.requireNonNull(places.get(segment.tabletId()));
      int quorum = place.quorum(before.cluster(), replacedCopies.getOrDefault(place.id(), 0));
      if (nodes.size() < quorum) {
        throw new SteleException(
            ErrorCode.UNAVAILABLE,
            ("The rows of %s need %d copies, and only the backends %s of %s still have them: another"
                    + " restarted or left in the meantime. Nothing was changed; try again.")
                .formatted(place, quorum, nodes, place.replicas(before.cluster())));
      }
    }
    return HolderChanges.holding(before, holders.with(admitted));
  }

  /** Records who holds unsealed segments, of which one copy is enough. */
  static Snapshot admitUnsealed(Snapshot before, List<SegmentRef> segments, Receipts receipts) {
    List<Receipts.Receipt> valid = valid(receipts, before);
    Map<SegmentRef, Holders.Copies> admitted = new HashMap<>();
    for (SegmentRef segment : segments) {
      List<Long> nodes = signers(valid, segment);
      if (nodes.isEmpty()) {
        throw new SteleException(ErrorCode.UNAVAILABLE, "The writer restarted in the meantime.");
      }
      admitted.put(segment, new Holders.Copies(List.copyOf(nodes), List.of()));
    }
    return HolderChanges.holding(before, before.holders().with(admitted));
  }

  private static List<Receipts.Receipt> valid(Receipts receipts, Snapshot snapshot) {
    return receipts.given().stream().filter(receipt -> isValid(receipt, snapshot)).toList();
  }

  private static boolean isValid(Receipts.Receipt receipt, Snapshot snapshot) {
    Node node = snapshot.cluster().find(receipt.node()).orElse(null);
    return node != null
        && node.epoch() == receipt.epoch()
        && receipt.number() > snapshot.holders().fence(node).voided();
  }

  private static List<Long> signers(List<Receipts.Receipt> receipts, SegmentRef segment) {
    List<Long> nodes = new ArrayList<>();
    for (Receipts.Receipt receipt : receipts) {
      if (receipt.covers(segment) && !nodes.contains(receipt.node())) {
        nodes.add(receipt.node());
      }
    }
    nodes.sort(null);
    return nodes;
  }
}
