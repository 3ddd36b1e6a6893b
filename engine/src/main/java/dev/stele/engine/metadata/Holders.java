package dev.stele.engine.metadata;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Which backends hold each segment of a snapshot: those of tables, drafts, the recycle bin, open
 * transactions and routine load jobs. Immutable.
 */
public final class Holders {
  static final Holders EMPTY =
      new Holders(HashTreePMap.empty(), HashTreePMap.empty(), List.of(), false);

  private static final int SEGMENTS_PER_GROUP = 4096;

  private final PMap<SegmentRef, Copies> segments;
  private final PMap<Long, Fence> fences;
  private final List<SegmentRef> touched;

  /** Whether the command that made this value is still being applied. */
  private final boolean open;

  /** The backends whose copy of a segment is thought sound, and those that know theirs is not. */
  record Copies(List<Long> sound, List<Long> damaged) {
    static final Copies NONE = new Copies(List.of(), List.of());

    List<Long> all() {
      return damaged.isEmpty() ? sound : Stream.concat(sound.stream(), damaged.stream()).toList();
    }

    Copies without(long node) {
      return new Copies(minus(sound, node), minus(damaged, node));
    }

    Copies withSound(long node) {
      return new Copies(plus(sound, node), minus(damaged, node));
    }

    Copies withDamaged(long node) {
      return new Copies(minus(sound, node), plus(damaged, node));
    }

    private static List<Long> minus(List<Long> nodes, long node) {
      return nodes.stream().filter(each -> each != node).toList();
    }

    private static List<Long> plus(List<Long> nodes, long node) {
      return Stream.concat(nodes.stream(), Stream.of(node)).distinct().sorted().toList();
    }
  }

  /**
   * How far a node has got in one of its epochs.
   *
   * @param report the serial number of its last report
   * @param voided its receipts up to this number are void
   */
  record Fence(long node, long epoch, long report, long voided) {}

  /** The form in which segments that have the same holders are saved. */
  record Group(Copies copies, List<SegmentRef> segments) {}

  private Holders(
      PMap<SegmentRef, Copies> segments,
      PMap<Long, Fence> fences,
      List<SegmentRef> touched,
      boolean open) {
    this.segments = segments;
    this.fences = fences;
    this.touched = touched;
    this.open = open;
  }

  static Holders restore(List<Group> groups, List<Fence> fences) {
    Map<SegmentRef, Copies> all = new HashMap<>();
    groups.forEach(group -> group.segments().forEach(ref -> all.put(ref, group.copies())));
    Map<Long, Fence> byNode = new HashMap<>();
    fences.forEach(fence -> byNode.put(fence.node(), fence));
    return new Holders(HashTreePMap.from(all), HashTreePMap.from(byNode), List.of(), false);
  }

  /** The ids of the backends that hold a segment, those whose copy is damaged last. */
  public List<Long> of(SegmentRef segment) {
    return copies(segment).all();
  }

  /** Those holders that have found nothing wrong with their copy. */
  public List<Long> sound(SegmentRef segment) {
    return copies(segment).sound();
  }

  /** Whether the snapshot has the segment. All of its holders may have been removed. */
  public boolean has(SegmentRef segment) {
    return segments.containsKey(segment);
  }

  /** By tablet, the most holders that any of these segments has. */
  public Map<Long, Integer> mostCopies(Collection<SegmentRef> some) {
    Map<Long, Integer> most = new HashMap<>();
    some.forEach(segment -> most.merge(segment.tabletId(), of(segment).size(), Math::max));
    return most;
  }

  /** Every segment of the snapshot. */
  public Set<SegmentRef> segments() {
    return segments.keySet();
  }

  /**
   * The segments that came, went or changed holders in the last command that changed this value.
   */
  public List<SegmentRef> touched() {
    return touched;
  }

  Copies copies(SegmentRef segment) {
    return segments.getOrDefault(segment, Copies.NONE);
  }

  Fence fence(Node node) {
    Fence fence = fences.get(node.id());
    return fence != null && fence.epoch() == node.epoch()
        ? fence
        : new Fence(node.id(), node.epoch(), 0, 0);
  }

  Holders with(Fence fence) {
    return new Holders(segments, fences.plus(fence.node(), fence), touchedAnd(List.of()), true);
  }

  Holders with(Map<SegmentRef, Copies> changed) {
    return changed.isEmpty()
        ? this
        : new Holders(segments.plusAll(changed), fences, touchedAnd(changed.keySet()), true);
  }

  Holders without(Collection<SegmentRef> gone) {
    return gone.isEmpty()
        ? this
        : new Holders(segments.minusAll(gone), fences, touchedAnd(gone), true);
  }

  Holders withoutNode(long node) {
    Map<SegmentRef, Copies> changed = new HashMap<>();
    segments.forEach(
        (segment, copies) -> {
          if (copies.all().contains(node)) {
            changed.put(segment, copies.without(node));
          }
        });
    return new Holders(
        segments.plusAll(changed), fences.minus(node), touchedAnd(changed.keySet()), true);
  }

  /** The value at the end of a command. The next change begins a new {@link #touched}. */
  Holders closed() {
    return open ? new Holders(segments, fences, touched, false) : this;
  }

  List<Fence> fences() {
    return List.copyOf(fences.values());
  }

  List<Group> groups() {
    List<Group> groups = new ArrayList<>();
    Map<Copies, Group> filling = new HashMap<>();
    segments.forEach(
        (segment, copies) -> {
          Group group = filling.get(copies);
          if (group == null || group.segments().size() == SEGMENTS_PER_GROUP) {
            group = new Group(copies, new ArrayList<>());
            filling.put(copies, group);
            groups.add(group);
          }
          group.segments().add(segment);
        });
    return groups;
  }

  private List<SegmentRef> touchedAnd(Collection<SegmentRef> more) {
    return open ? Stream.concat(touched.stream(), more.stream()).toList() : List.copyOf(more);
  }
}
