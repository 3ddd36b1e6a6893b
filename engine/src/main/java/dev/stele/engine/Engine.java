package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.access.AuditLog;
import dev.stele.engine.access.Authenticator;
import dev.stele.engine.access.Principal;
import dev.stele.engine.cluster.Heartbeats;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.exec.exchange.FragmentHost;
import dev.stele.engine.exec.spill.SpillFolder;
import dev.stele.engine.exec.workload.Workload;
import dev.stele.engine.ingest.Assigner;
import dev.stele.engine.ingest.Consumers;
import dev.stele.engine.load.claim.Claims;
import dev.stele.engine.load.commit.Expiry;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.memory.Heap;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.monitor.QueryMonitor;
import dev.stele.engine.replication.PeerCopies;
import dev.stele.engine.replication.Replication;
import dev.stele.engine.replication.Replicator;
import dev.stele.engine.session.Session;
import dev.stele.engine.source.external.Lakes;
import dev.stele.engine.source.external.OpenCatalogs;
import dev.stele.engine.source.external.StatementTables;
import dev.stele.engine.statement.CatalogUpkeep;
import dev.stele.engine.statement.Drafts;
import dev.stele.engine.statement.PlanCache;
import dev.stele.engine.statement.StatementRunner;
import dev.stele.engine.storage.background.Scheduler;
import dev.stele.engine.storage.compaction.Compactor;
import dev.stele.engine.storage.file.ReservingSegmentFiles;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.local.Repacker;
import dev.stele.engine.storage.local.Stocktaking;
import dev.stele.engine.storage.tablet.FileReaper;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** One node of a database, on its data folder. Thread-safe. */
public final class Engine implements AutoCloseable {
  public static final String VERSION = "0.1.0";

  /** The part of the heap that caches decoded pages. It is outside the memory budget. */
  private static final int CACHE_PERCENT = 40;

  private static final Duration STORAGE_PAUSE = Duration.ofMillis(200);

  /** How to close each part that is open, the last opened first. */
  private final Deque<Runnable> closers = new ArrayDeque<>();

  private final Scheduler scheduler = new Scheduler();
  private final Authenticator authenticator;
  private final Metadata metadata;
  private final Peers peers;
  private final Heartbeats heartbeats;
  private final SegmentStore store;
  private final Replication replication;
  private final Compactor compactor;
  private final MemoryBudget memory;
  private final QueryMonitor monitor;
  private final Workload workload;
  private final SpillFolder spills;
  private final FragmentHost fragments;
  private final Loader loader;
  private final OpenCatalogs catalogs;
  private final StatementRunner statements;

  /**
   * Locks the folders, starts the log, and recovers.
   *
   * @param threads how many threads run queries
   * @param rootPassword may be empty
   */
  public Engine(
      DataFolders folders, NodeParts node, MemoryBudget memory, int threads, String rootPassword) {
    this.memory = memory;
    Clock clock = node.clock();
    try {
      SegmentFiles files = node.disk().apply(folders.open(held -> closers.push(held::close)));
      LocalCopies local = new LocalCopies(new ReservingSegmentFiles(files));
      closers.push(local::close);
      metadata = Metadata.recover(node.log(), folders.main());
      closers.push(node.log()::close);
      folders.check(metadata.snapshot(), local.fileIds());
      enter(node);
      peers = new Peers(node.id(), node.transport(), metadata, clock);
      heartbeats = new Heartbeats(peers, node.transport(), metadata, clock);
      scheduler.every("heartbeat", Heartbeats.INTERVAL, heartbeats::send);
      scheduler.every("liveness", Heartbeats.INTERVAL, heartbeats::judge);
      Stocktaking stock = Stocktaking.of(local, metadata.snapshot().holders(), node.id());
      folders.checkCold(!stock.lacking().isEmpty(), local.fileIds());
      long mostCached = Heap.share(CACHE_PERCENT);
      long cacheBytes =
          Math.clamp(Long.getLong("stele.page.cache.bytes", mostCached), 0, mostCached);
      store = new SegmentStore(local, new PeerCopies(metadata, peers), cacheBytes);
      FileReaper reaper = new FileReaper(metadata, store, node.id(), stock);
      reaper.reap();
      closers.push(reaper::reap);
      replication = new Replication(metadata, peers, store, scheduler, clock);
      Replicator replicator = replication.replicator();
      CatalogUpkeep upkeep = new CatalogUpkeep(metadata, peers, clock);
      Drafts drafts = new Drafts(metadata, peers, clock);
      drafts.dropAbandoned();
      scheduler.every("drafts", CatalogUpkeep.INTERVAL, drafts::dropAbandoned);
      scheduler.every("catalog", CatalogUpkeep.INTERVAL, upkeep::run);
      compactor = new Compactor(metadata, peers, store, reaper, replicator::begin, memory, clock);
      scheduler.every("compaction", STORAGE_PAUSE, compactor::runDueWork);
      scheduler.every("file-removal", STORAGE_PAUSE, reaper::reap);
      scheduler.every("repacking", STORAGE_PAUSE, new Repacker(local, metadata, clock)::run);
      catalogs =
          new OpenCatalogs(
              () ->
                  LakeProvider.find()
                      .start(store.pages(), memory, folders.main().resolve("lake-cache")));
      closers.push(catalogs::close);
      scheduler.every("lakes", CatalogUpkeep.INTERVAL, () -> catalogs.sweep(metadata.snapshot()));
      monitor = new QueryMonitor(folders.main().resolve("log"), clock);
      closers.push(monitor::close);
      workload =
          new Workload(
              node.id(),
              threads,
              memory,
              () -> metadata.snapshot().cluster().settings(),
              node.stopwatch(),
              monitor);
      scheduler.every("workload", Workload.SWEEP_INTERVAL, workload::sweep);
      spills = new SpillFolder(folders.main().resolve("spill"), () -> files.space(Tier.HOT));
      QueryRunner queries = new QueryRunner(threads, memory, spills, peers, workload);
      closers.push(queries::close);
      fragments =
          new FragmentHost(
              peers,
              new FragmentHost.Site(
                  metadata,
                  (snapshot, share) ->
                      new StatementTables(store.at(snapshot), catalogs, snapshot).ofFragment(share),
                  memory,
                  queries::startFragment));
      closers.push(fragments::close);
      scheduler.every("fragments", FragmentHost.SWEEP_INTERVAL, fragments::sweep);
      AuditLog audit = new AuditLog(folders.main().resolve("audit"), clock);
      closers.push(audit::close);
      authenticator = new Authenticator(metadata, rootPassword, audit, node.stopwatch());
      Claims claims = Claims.start(metadata, peers);
      scheduler.every("claims", Claims.SWEEP_INTERVAL, claims::sweep);
      Expiry expiry = new Expiry(metadata, peers, node.stopwatch());
      scheduler.every("expiry", Expiry.INTERVAL, expiry::run);
      loader = new Loader(metadata, claims, store, replicator, compactor, memory, clock);
      statements =
          new StatementRunner(
              metadata,
              audit,
              peers,
              drafts,
              store,
              catalogs,
              queries,
              loader,
              compactor,
              node.topics(),
              clock,
              VERSION);
      Consumers consumers = new Consumers(node.id(), statements.batches(), node.topics());
      closers.push(consumers::close);
      scheduler.every("job-leaders", Assigner.INTERVAL, new Assigner(metadata, peers)::run);
      scheduler.every("consumers", Consumers.INTERVAL, consumers::adjust);
      scheduler.every(
          "plans", PlanCache.SWEEP_INTERVAL, () -> statements.plans().sweep(metadata.snapshot()));
      scheduler.every("statistics", CatalogUpkeep.INTERVAL, statements.analyses()::refresh);
      closers.push(scheduler::close);
      closers.push(statements.analyses()::close);
      closers.push(compactor::close);
      closers.push(peers::close);
      heartbeats.answer();
    } catch (IOException e) {
      close();
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot open the data files: " + e, e);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Opens a session for a caller in this process. */
  public Session login(String user, String password) {
    return login(user, password, Principal.SERVER.origin());
  }

  /**
   * Opens a session, which is cheap, or fails with AUTHENTICATION_FAILED.
   *
   * @param origin the client's address, without its port
   */
  public Session login(String user, String password, String origin) {
    Principal principal = authenticator.authenticate(user, password, origin);
    return new Session(statements.newSession(principal), metadata, statements, loader);
  }

  /** The id for a session, from a number up to {@code SessionState.MOST_CONNECTION_NUMBERS}. */
  public long connectionId(int number) {
    return statements.connectionId(number);
  }

  /** The engine's periodic work. None of it runs until the caller starts it or steps it. */
  public Scheduler background() {
    return scheduler;
  }

  public Metadata metadata() {
    return metadata;
  }

  public Peers peers() {
    return peers;
  }

  public Heartbeats heartbeats() {
    return heartbeats;
  }

  public SegmentStore store() {
    return store;
  }

  public Replication replication() {
    return replication;
  }

  public FragmentHost fragments() {
    return fragments;
  }

  public MemoryBudget memory() {
    return memory;
  }

  public QueryMonitor monitor() {
    return monitor;
  }

  public Workload workload() {
    return workload;
  }

  public Lakes lakes() {
    return catalogs.lakes();
  }

  public SpillFolder spills() {
    return spills;
  }

  public Compactor compactor() {
    return compactor;
  }

  /** The heap that cached pages take now. */
  public long cachedBytes() {
    return store.cachedBytes();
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

  /** Begins this node's next epoch. The founder first makes itself a member. */
  private void enter(NodeParts node) {
    if (node.id() == Node.FOUNDER && metadata.snapshot().cluster().nodes().isEmpty()) {
      metadata.submit(new ClusterCommand.AddNode(node.incarnation(), node.address(), node.roles()));
    }
    if (metadata.snapshot().cluster().find(node.id()).isEmpty()) {
      // It was removed, and the refusal below ends it. The log may still need its vote.
      node.log().leave();
    }
    metadata.submit(new ClusterCommand.StartNode(node.id(), node.incarnation(), node.address()));
  }
}
