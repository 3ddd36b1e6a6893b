package dev.stele.engine;

import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.MetadataLog;
import dev.stele.engine.session.Session;
import java.nio.file.Path;
import java.time.Clock;

/** A database on one data folder. Thread-safe. */
public final class Engine implements AutoCloseable {
  /**
   * Locks the folder, starts the log, and recovers. The engine closes the log.
   *
   * @param folder created if it does not exist
   * @param log not yet started; in flight-server, {@code new RatisLog(folder, host, port)}, or
   *     {@code RatisLog.embedded(folder)} for no fixed port
   * @param threads how many threads run queries
   * @param rootPassword may be empty
   */
  public Engine(
      Path folder,
      MetadataLog log,
      Clock clock,
      MemoryBudget memory,
      int threads,
      String rootPassword) {}

  /** Opens a session, which is cheap, or fails with AUTHENTICATION_FAILED. */
  public Session login(String user, String password) {
    throw new UnsupportedOperationException("The engine's parts are not wired together yet");
  }

  @Override
  public void close() {}
}
