package dev.stele.engine.exec.exchange;

import dev.stele.engine.cluster.PeerMethod;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * One call of the conversation that runs a fragment on a backend. The first steps carry its inputs
 * and its assignment, and from then on each reply is the next piece of its output. A step that is
 * repeated gets the same reply, so a lost one costs nothing.
 *
 * <p>On the wire: the run's id in 16 bytes, an int for the number, a long for the hosting, and the
 * frames. A reply is the hosting and the frames.
 *
 * @param run names this attempt, on this backend
 * @param number counts from 0
 * @param hosting as the last reply gave it. A first step that arrives late starts a run that was
 *     freed anew, whose pieces would not continue the old one's
 */
record Step(UUID run, int number, long hosting, List<Frame> frames) {
  static final PeerMethod<byte[], byte[]> TAKE =
      new PeerMethod<>("fragment.step", byte[].class, byte[].class);

  /** Stops a run, and frees all that it holds. */
  static final PeerMethod<UUID, PeerMethod.Empty> CLOSE =
      new PeerMethod<>("fragment.close", UUID.class, PeerMethod.Empty.class);

  /** Asks a coordinator whether it still means to read a run. */
  static final PeerMethod<UUID, Boolean> IS_WANTED =
      new PeerMethod<>("fragment.wanted", UUID.class, Boolean.class);

  /** A backend that has no output for this long replies with an empty piece. */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

  /** Calls to a silent node fail far sooner, when it misses a heartbeat. */
  static final Duration TIMEOUT = Duration.ofSeconds(20);

  private static final int HEADER_BYTES = 3 * Long.BYTES + Integer.BYTES;

  static Step read(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new Step(
        new UUID(in.getLong(), in.getLong()), in.getInt(), in.getLong(), Frame.read(in));
  }

  byte[] write() {
    return ByteBuffer.wrap(Frame.write(HEADER_BYTES, frames))
        .putLong(run.getMostSignificantBits())
        .putLong(run.getLeastSignificantBits())
        .putInt(number)
        .putLong(hosting)
        .array();
  }
}
