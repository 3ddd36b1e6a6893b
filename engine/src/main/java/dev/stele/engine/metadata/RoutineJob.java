package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A job that loads a Kafka topic into a table.
 *
 * @param id the sequence of the snapshot that created it
 * @param reason why it is paused or stopped; empty while it runs
 */
public record RoutineJob(
    long id,
    Definition definition,
    State state,
    String reason,
    Map<Integer, JobPartition> partitions) {
  /** Whether the job consumes. */
  public enum State {
    RUNNING,
    PAUSED,
    /** For good. Its name is free. */
    STOPPED
  }

  /**
   * What the user asked for.
   *
   * @param options its properties and clauses, under the names of Stream Load's headers
   * @param source where the messages are, with any secrets
   * @param replicates whether a partition's rows are shown by its leader before they are sealed
   */
  public record Definition(
      long databaseId,
      String name,
      long tableId,
      Map<String, String> options,
      Map<String, String> source,
      boolean replicates,
      String user,
      String comment,
      long createdMillis) {
    public Definition {
      options = Map.copyOf(options);
      source = Map.copyOf(source);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  public RoutineJob {
    partitions = Collections.unmodifiableSortedMap(new TreeMap<>(partitions));
  }

  public String name() {
    return definition.name();
  }

  public boolean isRunning() {
    return state == State.RUNNING;
  }

  public boolean isSealed() {
    return partitions.values().stream().allMatch(JobPartition::isSealed);
  }

  public Stream<SegmentRef> unsealed() {
    return partitions.values().stream().flatMap(partition -> partition.unsealed().stream());
  }

  /** Fails with CONFLICT unless the partition is in this epoch. */
  JobPartition partition(int number, long epoch) {
    JobPartition partition = partitions.get(number);
    if (partition == null || partition.epoch() != epoch) {
      throw stale();
    }
    return partition;
  }

  RoutineJob with(JobPartition partition) {
    Map<Integer, JobPartition> changed = new HashMap<>(partitions);
    changed.put(partition.number(), partition);
    return new RoutineJob(id, definition, state, reason, changed);
  }

  RoutineJob withEach(UnaryOperator<JobPartition> change) {
    Map<Integer, JobPartition> changed = new HashMap<>(partitions);
    changed.replaceAll((_, partition) -> change.apply(partition));
    return new RoutineJob(id, definition, state, reason, changed);
  }

  /** Adds those of the partitions that it lacks, each at its offset. */
  RoutineJob withNew(Map<Integer, Long> offsets) {
    Map<Integer, JobPartition> all = new HashMap<>(partitions);
    offsets.forEach((number, offset) -> all.putIfAbsent(number, JobPartition.at(number, offset)));
    return new RoutineJob(id, definition, state, reason, all);
  }

  RoutineJob in(State newState, String why) {
    return new RoutineJob(id, definition, newState, why, partitions);
  }

  static SteleException stale() {
    return new SteleException(
        ErrorCode.CONFLICT, "The routine load job was changed, or has moved on, in the meantime.");
  }
}
