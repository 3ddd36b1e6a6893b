package dev.stele.engine.load.claim;

import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.metadata.Transaction;
import java.util.List;
import java.util.Set;

/**
 * What one node has of the leader. The node lists a ticket before it asks for anything under it,
 * and until it is done. So the leader may drop whatever it had on record before it asked for a list
 * that lacks it, and no lost message can leak a label or a lock.
 *
 * @param tickets all that the node holds or asks for: transaction ids, and the tickets of turns
 * @param labels those that it holds
 * @param turns those that it holds
 */
record Holdings(Set<Long> tickets, List<Transaction> labels, List<Turn> turns) {
  static final PeerMethod<PeerMethod.Empty, Holdings> LIST =
      new PeerMethod<>("claim.holdings", PeerMethod.Empty.class, Holdings.class);

  /** What a node that does not answer is taken to hold. */
  static final Holdings NONE = new Holdings(Set.of(), List.of(), List.of());

  /**
   * A node's place in the queue for a table.
   *
   * @param ticket negative, so that it is no transaction's id
   */
  record Turn(long node, long tableId, long ticket) {}
}
