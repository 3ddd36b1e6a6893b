package dev.stele.engine.statement;

import dev.stele.engine.metadata.Snapshot;
import java.util.stream.Stream;

/** How a replica stands, by the metadata alone. */
public enum ReplicaState {
  NORMAL,
  /** It lacks segments, which it is to copy from other backends. */
  LAGGING,
  /** It has found a copy of its own corrupt, and is to replace it. */
  DAMAGED,
  /** The tablet belongs elsewhere now, and this goes once it has arrived there. */
  LEAVING,
  /** It lacks a segment that no backend has any more. */
  LOST;

  /** That of each replica of each table. */
  public static Stream<ReplicaState> all(Snapshot snapshot) {
    return snapshot.tables().flatMap(table -> Replica.of(snapshot, table)).map(Replica::state);
  }
}
