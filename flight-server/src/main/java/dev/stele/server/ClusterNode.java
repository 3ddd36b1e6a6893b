package dev.stele.server;

import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.engine.NodeParts;
import dev.stele.engine.cluster.Transport;
import dev.stele.engine.ingest.Topic;
import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.server.kafka.KafkaTopic;
import dev.stele.server.peer.Admission;
import dev.stele.server.peer.Applicant;
import dev.stele.server.peer.MemberList.Member;
import dev.stele.server.peer.Roster;
import dev.stele.server.raft.Members;
import dev.stele.server.raft.RaftTimeouts;
import dev.stele.server.raft.RatisLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * An engine and its Raft log, as one member of a cluster on any transport. It opens no port, so
 * several can run in one JVM.
 */
public final class ClusterNode {
  private static final Duration MEMBERSHIP_PAUSE = Duration.ofMillis(100);

  private final Roster roster;
  private final Transport transport;
  private final RatisLog log;

  /** Touches nothing until it is started. */
  public ClusterNode(
      DataFolders folders, Roster roster, Transport transport, RaftTimeouts timeouts) {
    this.roster = roster;
    this.transport = transport;
    log = new RatisLog(folders.main(), roster.id(), roster.others().isEmpty(), transport, timeouts);
  }

  /** Stopping the log ends a start that is waiting for a majority. */
  public RatisLog log() {
    return log;
  }

  /**
   * Returns, once it has the cluster's metadata, an engine whose background work is running. The
   * caller closes it. A new frontend votes only after {@link RatisLog#volunteer}.
   *
   * @param engines makes the engine, on the folders that this node was given
   */
  public Engine start(
      NodeAddress address,
      Clock clock,
      UnaryOperator<SegmentFiles> disk,
      Function<NodeParts, Engine> engines) {
    Engine engine =
        engines.apply(
            new NodeParts(
                roster.id(),
                roster.incarnation(),
                address,
                roster.roles(),
                log,
                transport,
                address.equals(NodeAddress.EMBEDDED) ? Topic.Opener.NONE : KafkaTopic::open,
                clock,
                () -> Instant.EPOCH.plusNanos(System.nanoTime()),
                disk));
    Metadata metadata = engine.metadata();
    AtomicReference<Cluster> followed = new AtomicReference<>(metadata.snapshot().cluster());
    metadata.observe(
        (_, snapshot) -> {
          if (!snapshot.cluster().equals(followed.getAndSet(snapshot.cluster()))) {
            roster.follow(snapshot);
          }
        });
    roster.follow(metadata.snapshot());
    if (!transport.equals(Transport.NONE)) {
      engine.background().every("membership", MEMBERSHIP_PAUSE, () -> log.approach(wanted()));
    }
    engine.background().start();
    return engine;
  }

  /** Makes an applicant a member, through this node's engine. */
  public Admission admit(Engine engine, Applicant applicant) {
    Metadata metadata = engine.metadata();
    long id =
        metadata.call(
            new ClusterCommand.AddNode(
                applicant.incarnation(), applicant.address(), applicant.roles()));
    roster.follow(metadata.snapshot());
    return roster.admission(id);
  }

  private Members wanted() {
    Map<Boolean, Set<Long>> byVote =
        roster.members().stream()
            .collect(
                Collectors.partitioningBy(
                    Member::frontend, Collectors.mapping(Member::id, Collectors.toSet())));
    return new Members(byVote.getOrDefault(true, Set.of()), byVote.getOrDefault(false, Set.of()));
  }
}
