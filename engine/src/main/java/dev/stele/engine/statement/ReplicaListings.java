package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;

import dev.stele.api.expression.Literal;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableSize;
import dev.stele.engine.metadata.TableState;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The listings that count replicas. Their columns have Doris's names where it has them. */
record ReplicaListings(Snapshot snapshot, Peers peers) {

  /** How many replicas some backend or table has, and their bytes. */
  record Usage(long replicas, long bytes) {
    static final Usage NONE = new Usage(0, 0);

    static Usage of(Replica replica) {
      return new Usage(1, replica.bytes());
    }

    static Map<Long, Usage> byBackend(Stream<Replica> replicas) {
      return replicas.collect(Collectors.toMap(Replica::backend, Usage::of, Usage::plus));
    }

    Usage plus(Usage other) {
      return new Usage(replicas + other.replicas, bytes + other.bytes);
    }
  }

  /** A row for each replica in the named partitions or, if there are none, in all. */
  Listing tablets(TableState table, List<String> partitions) {
    return Listing.of(
        List.of(
            number("TabletId"),
            text("PartitionName"),
            number("Bucket"),
            number("SegmentCount"),
            number("RowCount"),
            number("DataSize"),
            number("BackendId"),
            Listing.truth("Alive"),
            text("State"),
            number("MissingSegments")),
        replicas(table, partitions).map(this::tablet));
  }

  Listing distribution(TableState table, List<String> partitions) {
    Map<Long, Usage> usage = Usage.byBackend(replicas(table, partitions));
    return Listing.of(
        List.of(number("BackendId"), number("ReplicaNum"), number("ReplicaSize")),
        snapshot.cluster().backends().stream()
            .map(
                node -> {
                  Usage own = usage.getOrDefault(node.id(), Usage.NONE);
                  return Stream.of(node.id(), own.replicas(), own.bytes())
                      .map(Literal::of)
                      .toList();
                }));
  }

  /** The size counts every replica, and the rows count once. */
  Listing data(Collection<TableState> tables) {
    return Listing.of(
        List.of(text("TableName"), number("Size"), number("ReplicaCount"), number("RowCount")),
        Stream.concat(
            tables.stream().map(table -> size(table.descriptor().name().table(), List.of(table))),
            Stream.of(size("Total", tables))));
  }

  private Stream<Replica> replicas(TableState table, List<String> partitions) {
    return Replica.of(snapshot, table, PartitionRules.choose(table.descriptor(), partitions));
  }

  private List<Literal> tablet(Replica replica) {
    return List.of(
        Literal.of(replica.tablet().id()),
        Literal.of(replica.tablet().partition().name()),
        Literal.of(replica.tablet().bucket()),
        Literal.of(replica.held().size()),
        Literal.of(replica.rows()),
        Literal.of(replica.bytes()),
        Literal.of(replica.backend()),
        Literal.of(peers.isAlive(replica.backend())),
        Literal.of(replica.state().name()),
        Literal.of(replica.missing()));
  }

  private List<Literal> size(String name, Collection<TableState> tables) {
    Usage usage =
        tables.stream()
            .flatMap(table -> Replica.of(snapshot, table))
            .map(Usage::of)
            .reduce(Usage.NONE, Usage::plus);
    return List.of(
        Literal.of(name),
        Literal.of(usage.bytes()),
        Literal.of(usage.replicas()),
        Literal.of(TableSize.of(tables).rows()));
  }
}
