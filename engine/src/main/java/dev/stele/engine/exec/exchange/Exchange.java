package dev.stele.engine.exec.exchange;

import dev.stele.engine.cluster.Peers;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.settings.QueryOptions;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A node's means of sending its queries' fragments to others. Thread-safe. */
public final class Exchange {
  private final Peers peers;
  private final MemoryBudget memory;
  private final Set<UUID> wanted = ConcurrentHashMap.newKeySet();

  public Exchange(Peers peers, MemoryBudget memory) {
    this.peers = peers;
    this.memory = memory;
    peers.serve(Step.IS_WANTED, (_, run) -> wanted.contains(run));
  }

  /** The nodes that may work on one query; null if this one must do everything. */
  public @Nullable Backends backendsFor(Snapshot snapshot, QueryOptions options) {
    return options.distribution() && snapshot.cluster().nodes().size() > 1
        ? new Backends(this, snapshot, options.forcedDistribution())
        : null;
  }

  Peers peers() {
    return peers;
  }

  MemoryBudget memory() {
    return memory;
  }

  /** Names a new run, which backends keep until it is closed. */
  UUID open() {
    UUID run = UUID.randomUUID();
    wanted.add(run);
    return run;
  }

  /** Tells a backend to free a run. If the call is lost, the backend's next sweeps find out. */
  void close(long node, UUID run) {
    wanted.remove(run);
    var _ = peers.call(node, Step.CLOSE, run, Step.TIMEOUT);
  }
}
