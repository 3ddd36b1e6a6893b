package dev.stele.engine.storage.compaction;

import dev.stele.engine.metadata.Receipts;
import dev.stele.engine.metadata.SegmentRef;
import java.util.List;
import java.util.function.Consumer;

/** Takes new segments to their replicas, and then into the metadata. */
public interface OutputCopies extends AutoCloseable {
  /**
   * Returns once each tablet's quorum has the synced segments, or fails with UNAVAILABLE.
   *
   * @param replaced the segments whose rows they have, on whose holders the quorum depends
   */
  void copy(List<SegmentRef> segments, List<SegmentRef> replaced);

  /**
   * Runs a commit of any of the segments. Unless it fails with another code than OUTCOME_UNKNOWN,
   * their files are no longer their writer's, and discarding them does nothing.
   */
  void submit(Consumer<Receipts> commit);

  /** Lets the replicas remove the copies that no commit can name any more. */
  @Override
  void close();
}
