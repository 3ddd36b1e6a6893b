package dev.stele.server.raft;

import java.time.Duration;

/**
 * How long a member waits for the others. A follower stands for election after a silence of one to
 * two election timeouts, each drawn between the two bounds.
 *
 * @param patience how long a read or a write waits for a leader with a majority
 */
public record RaftTimeouts(Duration electionMin, Duration electionMax, Duration patience) {
  public static final RaftTimeouts DEFAULT =
      new RaftTimeouts(Duration.ofMillis(1000), Duration.ofMillis(1500), Duration.ofSeconds(10));

  private static final int HEARTBEATS_PER_TIMEOUT = 5;
  private static final int BYTES_PER_MILLISECOND = 1 << 10;

  public RaftTimeouts {
    if (!electionMin.isPositive() || electionMax.compareTo(electionMin) <= 0) {
      throw new IllegalArgumentException("Expected 0 < " + electionMin + " < " + electionMax);
    }
  }

  Duration heartbeat() {
    return electionMin.dividedBy(HEARTBEATS_PER_TIMEOUT);
  }

  /** After this long, a call that carries so many bytes counts as lost. */
  Duration call(int bytes) {
    return electionMax.multipliedBy(2).plusMillis(bytes / BYTES_PER_MILLISECOND);
  }

  /** How long a write of so many bytes may take, with all its attempts. */
  Duration write(int bytes) {
    return patience.plusMillis(bytes / BYTES_PER_MILLISECOND);
  }
}
