package dev.stele.engine.replication;

import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Departures;
import dev.stele.engine.metadata.HolderCommand;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.storage.background.Scheduler;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's part in keeping segments on several backends. Thread-safe. */
public final class Replication {
  private static final Logger LOG = LoggerFactory.getLogger(Replication.class);
  private static final Duration REPAIR_PAUSE = Duration.ofMillis(200);
  private static final Duration RETIRE_PAUSE = Duration.ofSeconds(1);

  private final Metadata metadata;
  private final Peers peers;
  private final Replicator replicator;
  private final Scrubber scrubber;

  /**
   * Answers other nodes from now on, and schedules the background work. The node must have begun
   * its epoch, and have its copies on record.
   */
  public Replication(
      Metadata metadata, Peers peers, SegmentStore store, Scheduler scheduler, Clock clock) {
    LocalCopies local = store.local();
    long epoch = metadata.snapshot().cluster().node(peers.self()).epoch();
    Promises promises = new Promises(local, epoch);
    this.metadata = metadata;
    this.peers = peers;
    this.replicator = new Replicator(metadata, peers, local, promises);
    this.scrubber = new Scrubber(local, clock);

    SegmentReads reads = new SegmentReads(local);
    CopyReceiver receiver = new CopyReceiver(peers, local, promises);
    peers.reportDisk(() -> local.files().space(Tier.HOT));
    peers.serve(SegmentReads.READ, (_, request) -> reads.read(request.ranges()));
    peers.serve(SegmentReads.VERIFY, (_, request) -> reads.verify(request));
    peers.serve(Replicator.RUNNING, (_, request) -> replicator.running(request));
    peers.serve(
        Replicator.END,
        (_, end) -> {
          promises.end(end.grant(), end.sequence());
          return PeerMethod.EMPTY;
        });
    peers.serve(
        CopyRequest.COPY, (writer, request) -> receiver.receive(writer, CopyRequest.read(request)));

    scheduler.every("scrub", Scrubber.INTERVAL, scrubber::step);
    scheduler.every(
        "repair", REPAIR_PAUSE, new Repair(metadata, peers, store, promises, clock)::step);
    scheduler.every("decommission", RETIRE_PAUSE, this::retireNodes);
  }

  public Replicator replicator() {
    return replicator;
  }

  /** Checks every copy on this node now. Repair then replaces those that are damaged. */
  public void scrub() {
    scrubber.checkAll();
  }

  /** On the leader, removes the nodes that have handed over their replicas. */
  private void retireNodes() {
    if (!peers.isLeader()) {
      return;
    }
    Snapshot snapshot = metadata.snapshot();
    for (Node node : snapshot.cluster().nodes()) {
      // A live node first gives up its copies, which has the other replicas check theirs.
      if (node.state() == Node.State.DECOMMISSIONING
          && (!peers.isAlive(node.id()) || holdsNothing(snapshot.holders(), node.id()))
          && Departures.isReady(snapshot, node.id())) {
        try {
          metadata.submit(new HolderCommand.RetireNode(node.id()));
        } catch (SteleException e) {
          LOG.debug("Node {} cannot be removed yet: {}", node, e.getMessage());
        }
      }
    }
  }

  private static boolean holdsNothing(Holders holders, long node) {
    return holders.segments().stream().noneMatch(segment -> holders.of(segment).contains(node));
  }
}
