package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.util.List;

/** A change to who holds segments. None changes a table. */
@JsonSubTypes({
  @JsonSubTypes.Type(HolderCommand.ReportCopies.class),
  @JsonSubTypes.Type(HolderCommand.RetireNode.class)
})
public sealed interface HolderCommand extends Command {
  /**
   * A node's news of its own copies. It is refused with CONFLICT unless the epoch is the node's
   * present one and the serial number is above that of its last report, so a report that was
   * delayed never undoes a later one. Segments that have gone are passed over.
   *
   * @param voided the node's receipts up to this number are void from now on
   * @param gained segments of which it has a sound, synced copy
   * @param damaged segments that it holds, and cannot read or replace
   */
  record ReportCopies(
      long node,
      long epoch,
      long serial,
      long voided,
      List<SegmentRef> gained,
      List<SegmentRef> damaged,
      List<Surplus> surplus)
      implements HolderCommand {}

  /**
   * A copy to give up. It stays unless the keepers are at least one, and each is another node with
   * a sound copy.
   */
  record Surplus(SegmentRef segment, List<Long> keepers) {}

  /**
   * Removes a node that is being decommissioned, or fails with CONFLICT if it no longer is, or if
   * it holds a segment that the other backends do not yet have as often as they should.
   */
  record RetireNode(long id) implements HolderCommand {}
}
