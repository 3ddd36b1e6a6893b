package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Transport;
import dev.stele.engine.metadata.MetadataLog;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member's part of the metadata log, in the {@code metadata} folder of its data folder. The log
 * knows members only by id, so the folder opens on any host and under any ports.
 */
public final class RatisLog implements MetadataLog {
  public static final String FOLDER = "metadata";

  private static final Logger LOG = LoggerFactory.getLogger(RatisLog.class);
  private static final int CLOSE_SECONDS = 20;

  private final Path dataFolder;
  private final Path folder;
  private final long self;
  private final boolean startsAlone;
  private final Transport transport;
  private final RaftTimeouts timeouts;
  private final boolean staysAlone;
  private final LogHealth health = new LogHealth();
  private volatile @Nullable RaftServer server;
  private volatile @Nullable Running running;

  private record Running(Group group, Reads reads, Writes writes, Membership membership) {}

  /**
   * Touches nothing until it is started.
   *
   * @param startsAlone whether the node knows of no other. If so, an empty folder founds a group;
   *     if not, it waits until a leader takes it in
   */
  public RatisLog(
      Path dataFolder, long self, boolean startsAlone, Transport transport, RaftTimeouts timeouts) {
    this.dataFolder = dataFolder;
    this.folder = dataFolder.resolve(FOLDER);
    this.self = self;
    this.startsAlone = startsAlone;
    this.transport = transport;
    this.timeouts = timeouts;
    this.staysAlone = transport.equals(Transport.NONE);
  }

  /** Waits for a majority for as long as it takes, or until the log is closed or stopped. */
  @Override
  public void start(Machine machine) {
    Progress progress = new Progress();
    RatisMachine adapter = new RatisMachine(machine, health, progress, new CommitMark(dataFolder));
    try {
      Running started = open(adapter, progress);
      while (!started.reads.catchUp(new Wait(health, timeouts.patience()))) {
        if (health.hasStopped()) {
          throw new IOException(health.stopped().join());
        }
        if (!started.group.isAlone()) {
          LOG.warn(
              "Node {} is waiting for a majority of the cluster's frontends. If all have moved,"
                  + " restart it with --join and a new address.",
              self);
        }
      }
      LogFiles.syncFolders(folder, Group.ID);
    } catch (IOException | RuntimeException e) {
      close();
      try {
        adapter.release();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw cannotOpen(e);
    }
  }

  @Override
  public byte[] append(byte[] entry) {
    if (entry.length > RatisSettings.MAX_ENTRY_BYTES) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "The change takes %d MB of metadata, and the limit is %d MB. Make it in parts."
              .formatted(entry.length >> 20, RatisSettings.MAX_ENTRY_BYTES >> 20));
    }
    return running().writes.append(entry);
  }

  @Override
  public void sync() {
    if (!isAlone()) {
      sync(timeouts.patience());
    }
  }

  /** As {@link #sync()}, within a limit, but fails on a lone member too if its log has stopped. */
  public void sync(Duration limit) {
    Wait wait = new Wait(health, limit);
    if (!running().reads.catchUp(wait)) {
      throw wait.gaveUp();
    }
  }

  @Override
  public boolean isAlone() {
    Running now = running;
    return staysAlone || (now != null && now.group.isAlone() && now.group.termLed().isPresent());
  }

  @Override
  public OptionalLong leader() {
    Running now = running;
    Group.Leadership known = now == null || health.hasStopped() ? null : now.group.leadership();
    return known == null ? OptionalLong.empty() : OptionalLong.of(known.leader());
  }

  @Override
  public void leave() {
    Running now = running();
    Wait wait = new Wait(health, timeouts.patience());
    while (!wait.isOver() && now.group.members().voters().contains(self)) {
      now.membership.approach(now.group.members().without(self));
      wait.pause();
    }
  }

  /** On the leader, takes the group one step towards these members. Call it again and again. */
  public void approach(Members wanted) {
    running().membership.approach(wanted);
  }

  /** Says that this node has wholly started, so that the group may depend on its vote. */
  public void volunteer() {
    running().membership.volunteer();
  }

  /** Waits until this node has its vote, and tells whether it got it in time. */
  public boolean awaitVote() {
    Group group = running().group;
    for (Wait wait = new Wait(health, timeouts.patience()); !wait.isOver(); wait.pause()) {
      if (group.members().voters().contains(self) && group.isSettled()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the group surely does without the node. It may not yet, just after its removal. */
  public boolean excludes(long node) {
    Running now = running;
    return now != null && !now.group.members().contains(node);
  }

  /** Completes, with the reason, when the log has stopped for good or was closed. */
  public CompletableFuture<Throwable> stopped() {
    return health.stopped();
  }

  /** Takes no further part in the group, and fails all who wait for the log. */
  public void stop(Throwable reason) {
    health.stop(reason);
  }

  @Override
  public void close() {
    stop(new IOException("it was closed"));
    RaftServer built = server;
    try {
      if (built != null) {
        closeOrAbandon(built);
      }
    } catch (ExecutionException e) {
      throw new SteleException(
          ErrorCode.IO_ERROR, "Cannot close the metadata log: " + rootCause(e), e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Running open(RatisMachine adapter, Progress progress) throws IOException {
    RatisRpc rpc = new RatisRpc(transport, timeouts, health);
    // A configuration in the folder takes the place of this one.
    RaftPeerRole role = startsAlone ? RaftPeerRole.FOLLOWER : RaftPeerRole.LISTENER;
    RaftServer built =
        RaftServer.newBuilder()
            .setServerId(Group.peerId(self))
            .setGroup(RaftGroup.valueOf(Group.ID, Group.peer(self, role)))
            .setProperties(RatisSettings.of(folder, timeouts, startsAlone, staysAlone))
            .setParameters(rpc.asParameters())
            .setOption(RaftStorage.StartupOption.RECOVER)
            .setStateMachine(adapter)
            .build();
    server = built;
    built.start();
    Group group = new Group(built.getDivision(Group.ID));
    if (staysAlone && !group.isAlone()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "it is shared with other nodes. Start a server on it, with STELE_CLUSTER_SECRET set.");
    }
    Running started =
        new Running(
            group,
            new Reads(group, progress, health, transport, timeouts),
            new Writes(group, progress, health, transport, timeouts),
            new Membership(group, health, transport, timeouts));
    running = started;
    rpc.serve(built);
    started.reads.serve();
    started.writes.serve();
    started.membership.serve();
    return started;
  }

  private Running running() {
    return Objects.requireNonNull(running, "The log has not been started");
  }

  /**
   * After its state machine has failed, Ratis can wait for ever on a request that it will never
   * answer. Every acknowledged entry is synced, so nothing is lost by leaving that wait behind.
   */
  private static void closeOrAbandon(RaftServer server)
      throws ExecutionException, InterruptedException {
    FutureTask<Boolean> closing =
        new FutureTask<>(
            () -> {
              server.close();
              return true;
            });
    Thread.ofPlatform().daemon().name("stele-log-close").start(closing);
    try {
      closing.get(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      closing.cancel(true);
    }
  }

  private SteleException cannotOpen(Throwable failure) {
    String prefix = "Cannot open the metadata in " + folder + ": ";
    return switch (rootCause(failure)) {
      case SteleException known ->
          new SteleException(known.code(), prefix + known.getMessage(), failure);
      case FileSystemException denied ->
          new SteleException(ErrorCode.IO_ERROR, prefix + denied, failure);
      case Throwable other ->
          new SteleException(ErrorCode.CORRUPT_DATA, prefix + other.getMessage(), failure);
    };
  }

  private static Throwable rootCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null || failure instanceof SteleException ? failure : rootCause(cause);
  }
}
