package dev.stele.engine.metadata;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A durable, ordered log whose entries drive a state machine. Thread-safe. */
public interface MetadataLog extends AutoCloseable {
  /** Opens the log, and returns once the machine has been brought up to its last entry. */
  void start(Machine machine);

  /**
   * Returns the machine's reply once the entry is synced and applied. Fails with OUTCOME_UNKNOWN if
   * the entry may yet be applied; after a {@code SteleException} of any other code it never will.
   */
  byte[] append(byte[] entry);

  @Override
  void close();

  /** What a log drives. Its methods are called by one thread at a time. */
  interface Machine {
    /** Applies the next entry. The new state and the reply depend only on it and the old state. */
    byte[] apply(byte[] entry);

    /** Writes the whole state, which then stands for every entry so far. */
    void save(OutputStream out) throws IOException;

    /** Takes the state that {@link #save} wrote, in place of the initial one. */
    void restore(InputStream in) throws IOException;
  }
}
