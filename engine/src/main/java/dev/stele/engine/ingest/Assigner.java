package dev.stele.engine.ingest;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.BucketHash;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.RoutineCommand;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's task of spreading each job's partitions over the live backends, and of giving up the
 * unsealed rows of one that has died. A mistake costs only time: the log fences the old consumer.
 */
public final class Assigner {
  public static final Duration INTERVAL = Duration.ofMillis(100);

  private static final Logger LOG = LoggerFactory.getLogger(Assigner.class);

  private final Metadata metadata;
  private final Peers peers;

  public Assigner(Metadata metadata, Peers peers) {
    this.metadata = metadata;
    this.peers = peers;
  }

  public void run() {
    if (!peers.isLeader()) {
      return;
    }
    Snapshot snapshot = metadata.snapshot();
    for (RoutineJob job : snapshot.jobs().live().toList()) {
      try {
        due(job, snapshot).forEach(metadata::submit);
      } catch (SteleException e) {
        LOG.debug("The job {} will be looked at again", job.name(), e);
      }
    }
  }

  private List<RoutineCommand> due(RoutineJob job, Snapshot snapshot) {
    RoutineJob.Definition definition = job.definition();
    if (snapshot.databases().values().stream()
        .noneMatch(it -> it.id() == definition.databaseId())) {
      return List.of(new RoutineCommand.StopJob(job.id(), "The database was dropped."));
    }
    boolean hasTable = snapshot.findTable(definition.tableId()).isPresent();
    if (!hasTable && job.isRunning()) {
      return List.of(new RoutineCommand.PauseJob(job.id(), Batches.TABLE_DROPPED));
    }
    List<RoutineCommand> rewinds = new ArrayList<>();
    for (JobPartition partition : job.partitions().values()) {
      if (!partition.isSealed() && !(hasTable && isReadable(partition, snapshot.holders()))) {
        rewinds.add(new RoutineCommand.Rewind(job.id(), partition.number(), partition.epoch()));
      }
    }
    return rewinds.isEmpty() && (job.isRunning() || !job.isSealed())
        ? moves(job, candidates(job, snapshot))
        : rewinds;
  }

  private boolean isReadable(JobPartition partition, Holders holders) {
    return partition.unsealed().stream()
        .allMatch(segment -> holders.sound(segment).stream().anyMatch(peers::isAlive));
  }

  /** Each job has an order of its own, so that jobs of one partition spread too. */
  private List<Long> candidates(RoutineJob job, Snapshot snapshot) {
    List<Long> nodes = new ArrayList<>();
    for (Node node : snapshot.cluster().backends()) {
      if (node.state() == Node.State.ACTIVE && peers.isAlive(node.id())) {
        nodes.add(node.id());
      }
    }
    Collections.rotate(nodes, (int) BucketHash.ofLong(job.id()));
    return nodes;
  }

  /** The fewest moves after which no node leads two partitions more than another. */
  private static List<RoutineCommand> moves(RoutineJob job, List<Long> nodes) {
    Map<Long, Integer> counts = new LinkedHashMap<>();
    nodes.forEach(node -> counts.put(node, 0));
    Collection<JobPartition> partitions = job.partitions().values();
    partitions.forEach(each -> counts.computeIfPresent(each.leader(), (_, count) -> count + 1));
    List<RoutineCommand> moves = new ArrayList<>();
    for (JobPartition partition : nodes.isEmpty() ? List.<JobPartition>of() : partitions) {
      Map.Entry<Long, Integer> idlest =
          Collections.min(counts.entrySet(), Map.Entry.comparingByValue());
      if (counts.getOrDefault(partition.leader(), Integer.MAX_VALUE) - 1 > idlest.getValue()) {
        counts.computeIfPresent(partition.leader(), (_, count) -> count - 1);
        idlest.setValue(idlest.getValue() + 1);
        moves.add(
            new RoutineCommand.AssignLeader(
                job.id(), partition.number(), partition.epoch(), idlest.getKey()));
      }
    }
    return moves;
  }
}
