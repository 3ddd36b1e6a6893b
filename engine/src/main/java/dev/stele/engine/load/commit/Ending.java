package dev.stele.engine.load.commit;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Transaction;
import java.util.List;

/** What becomes of the segments that a load has written. */
interface Ending {
  Transaction transaction();

  /** Hands synced segments to the log. */
  void finish(List<SegmentRef> written);

  /** Whether the log has taken them, or may have, so that their files must stay. */
  boolean keepsFiles();

  /** Lets go of whatever the load held. Called once, last. */
  void close();
}
