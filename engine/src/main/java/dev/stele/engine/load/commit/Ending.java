package dev.stele.engine.load.commit;

import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.metadata.Transaction;

/** What becomes of the segments that a load has written. */
interface Ending {
  Transaction transaction();

  /** Writes the rows that remain, and hands the segments to the log. */
  void finish(LoadWriter rows);

  /** Whether the log has taken them, or may have, so that their files must stay. */
  boolean keepsFiles();

  /** Lets go of whatever the load held. Called once, last. */
  default void close() {}
}
