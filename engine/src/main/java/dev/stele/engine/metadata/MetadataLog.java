package dev.stele.engine.metadata;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.OptionalLong;

/** A durable, ordered log whose entries drive a state machine. Thread-safe. */
public interface MetadataLog extends AutoCloseable {
  /** Opens the log, and returns once the machine has been brought up to its last entry. */
  void start(Machine machine);

  /**
   * Returns the machine's reply once the entry is synced, and applied on this node. Fails with
   * OUTCOME_UNKNOWN if the entry may yet be applied; after a {@code SteleException} of any other
   * code it never will.
   */
  byte[] append(byte[] entry);

  /**
   * Returns once the machine has applied every entry that was acknowledged, on any node, before the
   * call. Fails with UNAVAILABLE if no leader confirms that in time.
   */
  void sync();

  /** Whether this is the only member, so that {@link #sync} has nothing to wait for. */
  boolean isAlone();

  /** The node that leads the log, as far as this one knows. */
  OptionalLong leader();

  /** For a node that has been removed: takes part a little longer, until the others can go on. */
  default void leave() {}

  @Override
  void close();

  /** What a log drives. Its methods are called by one thread at a time. */
  interface Machine {
    /** Applies the next entry. The new state and the reply depend only on it and the old state. */
    byte[] apply(byte[] entry);

    /** Writes the whole state, which then stands for every entry so far. */
    void save(OutputStream out) throws IOException;

    /** Takes the state that {@link #save} wrote, in place of an earlier one. */
    void restore(InputStream in) throws IOException;
  }
}
