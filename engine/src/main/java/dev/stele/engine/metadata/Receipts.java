package dev.stele.engine.metadata;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a command that adds segments shows for them: the backends that have synced each.
 *
 * @param given at most one for each request to copy
 */
public record Receipts(List<Receipt> given) {
  /** For a command whose segments the metadata has already, or that adds none. */
  public static final Receipts NONE = new Receipts(List.of());

  /**
   * A backend's promise to keep segments that it has synced. It is void once the backend has begun
   * another epoch, or has raised its fence to the receipt's number.
   *
   * @param offsets by file id, where the segments begin
   */
  public record Receipt(long node, long epoch, long number, Map<Long, Set<Long>> offsets) {
    public static Receipt of(long node, long epoch, long number, Collection<SegmentRef> segments) {
      Map<Long, Set<Long>> offsets = new HashMap<>();
      for (SegmentRef segment : segments) {
        offsets.computeIfAbsent(segment.fileId(), _ -> new HashSet<>()).add(segment.offset());
      }
      return new Receipt(node, epoch, number, offsets);
    }

    boolean covers(SegmentRef segment) {
      return offsets.getOrDefault(segment.fileId(), Set.of()).contains(segment.offset());
    }
  }

  public Receipts {
    given = List.copyOf(given);
  }
}
