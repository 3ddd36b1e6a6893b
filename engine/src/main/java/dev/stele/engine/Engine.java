package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.access.Authenticator;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.MetadataLog;
import dev.stele.engine.metadata.Transactions;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.CatalogUpkeep;
import dev.stele.engine.statement.StatementRunner;
import dev.stele.engine.storage.background.Scheduler;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;

/** A database on one data folder. Thread-safe. */
public final class Engine implements AutoCloseable {
  public static final String VERSION = "0.1.0";

  /** The part of the heap that caches decoded pages. It is outside the memory budget. */
  private static final double CACHE_SHARE = 0.4;

  /** How to close each part that is open, the last opened first. */
  private final Deque<Runnable> closers = new ArrayDeque<>();

  private final Scheduler scheduler = new Scheduler();
  private final Authenticator authenticator;
  private final Metadata metadata;
  private final Loader loader;
  private final StatementRunner statements;

  /**
   * Locks the folder, starts the log, and recovers. The engine closes the log.
   *
   * @param folder created if it does not exist
   * @param log not yet started
   * @param threads how many threads run queries
   * @param rootPassword may be empty
   */
  public Engine(
      Path folder,
      MetadataLog log,
      Clock clock,
      MemoryBudget memory,
      int threads,
      String rootPassword) {
    try {
      DataFolder locked = DataFolder.lock(folder);
      closers.push(locked::close);
      long cacheBytes = (long) (Runtime.getRuntime().maxMemory() * CACHE_SHARE);
      SegmentStore store = SegmentStore.open(locked.path().resolve("segments"), cacheBytes);
      closers.push(store::close);
      metadata = Metadata.recover(log);
      closers.push(log::close);
      CatalogUpkeep upkeep = new CatalogUpkeep(metadata, clock);
      upkeep.dropDrafts();
      scheduler.every("catalog", CatalogUpkeep.INTERVAL, upkeep::run);
      sweep(store, metadata, folder);
      QueryRunner queries = new QueryRunner(threads, memory);
      closers.push(queries::close);
      authenticator = new Authenticator(rootPassword);
      loader = new Loader(new Transactions(metadata, clock), store, memory, clock);
      statements = new StatementRunner(metadata, store, queries, loader, clock, VERSION);
      closers.push(scheduler::close);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Opens a session, which is cheap, or fails with AUTHENTICATION_FAILED. */
  public Session login(String user, String password) {
    authenticator.authenticate(user, password);
    return new Session(user, metadata, statements, loader);
  }

  /** The engine's periodic work. None of it runs until the caller starts it or steps it. */
  public Scheduler background() {
    return scheduler;
  }

  @Override
  public synchronized void close() {
    Runnable closer = closers.poll();
    if (closer != null) {
      try {
        closer.run();
      } finally {
        close();
      }
    }
  }

  /** Removes the files of loads that a crash cut short, and of what was dropped. */
  private static void sweep(SegmentStore store, Metadata metadata, Path folder) {
    if (metadata.snapshot().sequence() == 0 && !store.isEmpty()) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          "%s holds data files, but its metadata is missing. No data file was changed."
                  .formatted(folder)
              + " Restore its metadata folder from a backup, or use another data folder.");
    }
    store.sweep(metadata.snapshot());
  }
}
