package dev.stele.server.fault;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.engine.NodeParts;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.server.ClusterNode;
import dev.stele.server.flight.FlightService;
import dev.stele.server.peer.Admission;
import dev.stele.server.peer.Applicant;
import dev.stele.server.peer.Roster;
import dev.stele.server.raft.RaftTimeouts;
import dev.stele.server.raft.RatisLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A whole node, with its Raft log and Flight service, and the disk and port that outlive it. */
final class Machine {
  static final String HOST = "127.0.0.1";

  private static final RaftTimeouts TIMEOUTS =
      new RaftTimeouts(Duration.ofMillis(200), Duration.ofMillis(300), Duration.ofSeconds(3));
  private static final byte[] TICKET_KEY = new byte[32];

  private final FaultyCluster cluster;
  private final Door door;
  private final FaultyDisk disk;
  private final long id;
  private final boolean frontend;

  private volatile Path folder;
  private volatile Life life;
  private volatile ClusterNode node;
  private volatile MemoryBudget memory;
  private volatile Engine engine;
  private volatile FlightService flight;
  private volatile boolean up;
  private CompletableFuture<Void> starting = CompletableFuture.completedFuture(null);

  Machine(FaultyCluster cluster, Path folder, Door door, Roster roster) {
    this.cluster = cluster;
    this.folder = folder;
    this.door = door;
    this.disk = new FaultyDisk(cluster.sabotage() != Sabotage.NO_SYNC);
    this.id = roster.id();
    this.frontend = roster.roles().contains(Node.Role.FRONTEND);
  }

  /** Only the Flight port is ever dialled. */
  static NodeAddress address(Door door) {
    return new NodeAddress(HOST, door.port(), door.port(), door.port());
  }

  long id() {
    return id;
  }

  boolean isFrontend() {
    return frontend;
  }

  boolean isUp() {
    return up;
  }

  boolean leads() {
    return up && engine.peers().isLeader();
  }

  Door door() {
    return door;
  }

  FaultyDisk disk() {
    return disk;
  }

  Life life() {
    return life;
  }

  RatisLog log() {
    return node.log();
  }

  /** That of the latest life, even if it has ended. */
  Engine engine() {
    return engine;
  }

  Snapshot snapshot() {
    return engine.metadata().snapshot();
  }

  long reservedMemory() {
    return memory.reserved();
  }

  Admission admit(Applicant applicant) {
    return node.admit(engine, applicant);
  }

  /** From this instant, the node reaches no disk, peer or client. Any thread may call it. */
  void kill() {
    up = false;
    life.end();
    door.cut();
    cluster.network().breakConnections();
    node.log().stop(new IOException("it was killed"));
  }

  /** Starts a node that is down, without waiting, since it needs a majority. */
  void launch() {
    starting = CompletableFuture.runAsync(this::start, Thread.ofPlatform().daemon()::start);
  }

  /** Whether the last launch is over. Fails if that did. */
  boolean hasStarted() {
    if (starting.isDone()) {
      starting.join();
    }
    return starting.isDone();
  }

  /** Ends the node for good. */
  void scrap() {
    kill();
    starting.exceptionally(_ -> null).join();
    kill();
    bury();
    door.close();
  }

  @Override
  public String toString() {
    return "node " + id;
  }

  private void start() {
    while (true) {
      try {
        if (life != null) {
          Path next = cluster.newFolder();
          FolderImage.of(folder).writeTo(next);
          bury();
          folder = next;
        }
        cluster.journal().note(this + " starts");
        boot();
        return;
      } catch (SteleException e) {
        boolean killed = life.hasEnded();
        kill();
        // A supervisor would do the same for a server that lost its majority while it started.
        if (killed
            || (e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.OUTCOME_UNKNOWN)) {
          throw e;
        }
        cluster.journal().note(this + " did not start: " + e.getMessage());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void boot() throws IOException {
    Life born = new Life(event -> cluster.traps().reach(this, event));
    DataFolders folders = DataFolders.of(folder);
    Roster roster = Roster.read(folder).orElseThrow();
    life = born;
    memory = new MemoryBudget(128L << 20);
    node = new ClusterNode(folders, roster, cluster.network().attach(id, born), TIMEOUTS);
    engine =
        node.start(
            address(door),
            Clock.systemUTC(),
            _ -> disk.mount(born),
            parts -> new Engine(folders, trapped(parts, born), memory, 2, ""));
    engine.metadata().observe((command, _) -> born.reach(new Event.Applied(command)));
    flight = FlightService.start(engine, HOST, 0, TICKET_KEY, null);
    door.leadTo(born, flight.port());
    if (frontend) {
      node.log().volunteer();
    }
    var _ =
        node.log()
            .stopped()
            .thenAccept(
                reason -> {
                  if (!born.hasEnded() && snapshot().cluster().find(id).isPresent()) {
                    cluster.noteBug("the log of " + this, reason);
                  }
                });
    up = true;
  }

  private NodeParts trapped(NodeParts parts, Life born) {
    return new NodeParts(
        parts.id(),
        parts.incarnation(),
        parts.address(),
        parts.roles(),
        new TrappedLog(parts.log(), born, cluster.sabotage()::rewrite),
        parts.transport(),
        parts.topics(),
        parts.clock(),
        parts.stopwatch(),
        parts.disk());
  }

  /** Closes what is left of a life that has ended, beside the caller. */
  private void bury() {
    FlightService oldFlight = flight;
    Engine oldEngine = engine;
    Path oldFolder = folder;
    cluster.inBackground(
        () -> {
          try (oldEngine;
              oldFlight) {
            cluster.journal().note("what was left of " + this + " is cleared away");
          }
          FolderImage.delete(oldFolder);
        });
  }
}
