package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies the commands about holders, and keeps the holders in step with every other command. */
final class HolderChanges {
  private HolderChanges() {}

  /** Returns the snapshot after the command, or throws a {@link SteleException}. */
  static Snapshot apply(HolderCommand command, Snapshot before) {
    return switch (command) {
      case HolderCommand.ReportCopies report -> before.with(report(report, before));
      case HolderCommand.RetireNode(long id) -> {
        if (!Departures.isReady(before, id)) {
          throw new SteleException(ErrorCode.CONFLICT, "Node " + id + " is not ready to leave.");
        }
        ClusterCommand removal = new ClusterCommand.RemoveNode(id);
        yield before.with(ClusterChanges.apply(removal, before.cluster()).cluster());
      }
    };
  }

  /**
   * Ends a command: forgets the segments and the nodes that it removed.
   *
   * @param change all that it did to tables, if that is known, which spares comparing them
   */
  @SuppressWarnings("ReferenceEquality") // Snapshots share the parts that a command leaves alone.
  static Snapshot settle(Snapshot before, Snapshot after, @Nullable RowChange change) {
    List<SegmentRef> gone = new ArrayList<>();
    if (change != null) {
      change.removed().forEach(removal -> gone.add(removal.segment()));
    } else if (after.databases() != before.databases() || after.bin() != before.bin()) {
      gone.addAll(SegmentChanges.lost(before, after));
    }
    if (after.transactions() != before.transactions()) {
      Set<SegmentRef> unstaged =
          before.transactions().segments().collect(Collectors.toCollection(HashSet::new));
      after.transactions().segments().forEach(unstaged::remove);
      if (change != null) {
        change.added().forEach(segment -> unstaged.remove(segment.ref()));
      } else if (!unstaged.isEmpty()) {
        SegmentChanges.lost(after, before).forEach(unstaged::remove);
      }
      gone.addAll(unstaged);
    }
    if (after.jobs() != before.jobs()) {
      Set<SegmentRef> unsealed = after.jobs().unsealed().collect(Collectors.toSet());
      before.jobs().unsealed().filter(segment -> !unsealed.contains(segment)).forEach(gone::add);
    }
    Holders holders = after.holders().without(gone);
    if (after.cluster() != before.cluster()) {
      for (Node node : before.cluster().nodes()) {
        if (after.cluster().find(node.id()).isEmpty()) {
          holders = holders.withoutNode(node.id());
        }
      }
    }
    return holding(after, holders.closed());
  }

  /** The snapshot with other holders, and the same sequence. */
  @SuppressWarnings("ReferenceEquality") // A command that changes nothing keeps its snapshot.
  static Snapshot holding(Snapshot snapshot, Holders holders) {
    return holders == snapshot.holders()
        ? snapshot
        : new Snapshot(
            snapshot.sequence(),
            snapshot.databases(),
            snapshot.bin(),
            snapshot.cluster(),
            holders,
            snapshot.transactions(),
            snapshot.catalogs(),
            snapshot.jobs(),
            snapshot.accounts());
  }

  private static Holders report(HolderCommand.ReportCopies report, Snapshot before) {
    long node = report.node();
    Holders holders = before.holders();
    Holders.Fence last = holders.fence(before.cluster().node(node));
    if (report.epoch() != last.epoch() || report.serial() <= last.report()) {
      throw new SteleException(
          ErrorCode.CONFLICT, "Node " + node + " has made a later report, or has started again.");
    }
    Map<SegmentRef, Holders.Copies> changed = new HashMap<>();
    for (SegmentRef segment : report.gained()) {
      if (holders.has(segment)) {
        changed.put(segment, holders.copies(segment).withSound(node));
      }
    }
    for (SegmentRef segment : report.damaged()) {
      if (holders.sound(segment).contains(node)) {
        changed.put(segment, holders.copies(segment).withDamaged(node));
      }
    }
    for (HolderCommand.Surplus surplus : report.surplus()) {
      Holders.Copies left = holders.copies(surplus.segment()).without(node);
      if (!surplus.keepers().isEmpty() && left.sound().containsAll(surplus.keepers())) {
        changed.put(surplus.segment(), left);
      }
    }
    long voided = Math.max(last.voided(), report.voided());
    return holders
        .with(changed)
        .with(new Holders.Fence(node, last.epoch(), report.serial(), voided));
  }
}
