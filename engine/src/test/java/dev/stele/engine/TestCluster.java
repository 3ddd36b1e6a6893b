package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.engine.storage.file.SegmentFiles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/**
 * Engines in one JVM, on a {@link SharedLog} and a {@link MemoryNetwork}. Their ids count from 1.
 * Background work, heartbeats included, runs only in {@link #step}, and time passes only in {@link
 * #advance}.
 */
public final class TestCluster implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final MemoryNetwork network = new MemoryNetwork();
  private final MemoryTopic topic = new MemoryTopic();
  private final SharedLog log = new SharedLog(network);
  private final Map<Long, TestEngine> nodes = new ConcurrentSkipListMap<>();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final BiFunction<Long, SegmentFiles, SegmentFiles> disks;
  private final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return now.get();
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          return this;
        }
      };

  /** Nodes that have both roles. */
  public TestCluster(int size) {
    this(size, (_, files) -> files);
  }

  /** The function wraps a node's files at each of its starts. */
  public TestCluster(int size, BiFunction<Long, SegmentFiles, SegmentFiles> disks) {
    this.disks = disks;
    for (int i = 0; i < size; i++) {
      add();
    }
  }

  public TestEngine node(long id) {
    return nodes.get(id);
  }

  /** The ids of the nodes that are running. */
  public List<Long> running() {
    return nodes.keySet().stream().filter(id -> node(id).isRunning()).toList();
  }

  public MemoryNetwork network() {
    return network;
  }

  /** What every routine load job reads, whichever topic it names. */
  public MemoryTopic topic() {
    return topic;
  }

  public SharedLog log() {
    return log;
  }

  public Clock clock() {
    return clock;
  }

  public void advance(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  /** Joins a node that has both roles, and returns its id. */
  public long add() {
    return add(EnumSet.allOf(Node.Role.class));
  }

  public long add(Set<Node.Role> roles) {
    String incarnation = UUID.randomUUID().toString();
    int offset = nodes.size();
    NodeAddress address = new NodeAddress("localhost", 8070 + offset, 8030 + offset, 9010 + offset);
    long id =
        nodes.isEmpty()
            ? Node.FOUNDER
            : node(log.of(reachable().getFirst()).leader().orElseThrow())
                .engine()
                .metadata()
                .call(new ClusterCommand.AddNode(incarnation, address, roles));
    nodes.put(
        id,
        new TestEngine(
            new MemoryBudget(256L << 20),
            clock,
            2,
            (_, time) ->
                new NodeParts(
                    id,
                    incarnation,
                    address,
                    roles,
                    log.of(id),
                    network.attach(id),
                    topic,
                    time,
                    clock,
                    files -> disks.apply(id, files))));
    log.catchUp();
    return id;
  }

  /** Stops a node. Nobody hears from it from the first moment, as after a crash. */
  public void stop(long id) {
    network.detach(id);
    node(id).stop();
  }

  /** Starts a node again, with a new session, after stopping it if it runs. */
  public void restart(long id) {
    stop(id);
    node(id).restart(clock);
  }

  /** A round of heartbeats, and then each background task of each node once. */
  public void step() {
    log.catchUp();
    running().forEach(id -> node(id).engine().heartbeats().beat().join());
    for (long id : reachable()) {
      try {
        node(id).runBackgroundWork();
      } catch (SteleException e) {
        if (e.code() != ErrorCode.UNAVAILABLE) {
          throw e;
        }
      }
      log.catchUp();
    }
  }

  /** Steps until the condition holds. */
  public void stepUntil(BooleanSupplier condition) {
    await(
        () -> {
          step();
          return condition.getAsBoolean();
        });
  }

  /** Waits, without stepping, until the condition holds. */
  public static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("The condition did not come to hold");
      }
      LockSupport.parkNanos(2_000_000);
    }
  }

  @Override
  public void close() {
    nodes.keySet().forEach(network::detach);
    nodes.values().forEach(TestEngine::close);
  }

  private List<Long> reachable() {
    return running().stream().filter(network::isReachable).toList();
  }
}
