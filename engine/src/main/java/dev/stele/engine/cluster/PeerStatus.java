package dev.stele.engine.cluster;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the last heartbeats told of a node.
 *
 * @param alive whether it answered the last one. Before the first it is taken to be alive
 * @param heardAt null if it has not answered since this node started
 * @param sequence the last snapshot that it had applied
 * @param failure why it is not alive; empty if it is
 */
public record PeerStatus(
    boolean alive, @Nullable Instant heardAt, long sequence, DiskSpace disk, String failure) {
  static final PeerStatus UNHEARD = new PeerStatus(true, null, 0, DiskSpace.UNKNOWN, "");

  PeerStatus failing(String reason) {
    return new PeerStatus(false, heardAt, sequence, disk, reason);
  }
}
