package dev.stele.engine.replication;

import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.storage.background.Scheduler;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.Duration;

/** One node's part in keeping segments on several backends. Thread-safe. */
public final class Replication {
  private static final Duration REPAIR_PAUSE = Duration.ofMillis(200);
  private static final Duration RETIRE_PAUSE = Duration.ofSeconds(1);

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
    scheduler.every("decommission", RETIRE_PAUSE, new Retirement(metadata, peers)::step);
  }

  public Replicator replicator() {
    return replicator;
  }

  /** Checks every copy on this node now. Repair then replaces those that are damaged. */
  public void scrub() {
    scrubber.checkAll();
  }
}
