package dev.stele.engine.replication;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.storage.local.LocalCopies;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Begins the writes of one node, and answers for them to their replicas. Thread-safe. */
public final class Replicator {
  /** Replies with those of the writes that may still submit a commit. */
  static final PeerMethod<Writes, Writes> RUNNING =
      new PeerMethod<>("replica.running", Writes.class, Writes.class);

  /** Tells a replica that no commit after a sequence uses its receipt. */
  static final PeerMethod<End, PeerMethod.Empty> END =
      new PeerMethod<>("replica.end", End.class, PeerMethod.Empty.class);

  static final Duration NOTICE_TIMEOUT = Duration.ofSeconds(10);

  private final Metadata metadata;
  private final Couriers couriers;
  private final LocalCopies local;
  private final Promises promises;
  private final Set<Long> running = ConcurrentHashMap.newKeySet();

  record Writes(List<Long> ids) {}

  record End(CopyRequest.Grant grant, long sequence) {}

  Replicator(Metadata metadata, Peers peers, LocalCopies local, Promises promises) {
    this.metadata = metadata;
    this.couriers = new Couriers(peers, new SegmentReads(local));
    this.local = local;
    this.promises = promises;
  }

  /** Begins the write of a load or a compaction. */
  public Write begin(TableDescriptor table) {
    long id = ThreadLocalRandom.current().nextLong();
    running.add(id);
    return new Write(id, table, metadata, couriers, local, promises, () -> running.remove(id));
  }

  Writes running(Writes asked) {
    return new Writes(asked.ids().stream().filter(running::contains).toList());
  }
}
