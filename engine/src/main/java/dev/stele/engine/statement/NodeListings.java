package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;
import static dev.stele.engine.statement.Listing.truth;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.cluster.DiskSpace;
import dev.stele.engine.cluster.PeerStatus;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.ReplicaListings.Usage;
import dev.stele.engine.statement.definition.Placements;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * SHOW FRONTENDS and SHOW BACKENDS, as this node sees the others. They call no other node. Their
 * columns have Doris's names where it has them.
 *
 * @param leader as far as this node knows
 */
record NodeListings(Snapshot snapshot, Peers peers, OptionalLong leader, ZoneId zone) {

  Listing frontends() {
    return listing(
        "FrontendId",
        Node::isFrontend,
        List.of(
            text("Role"),
            truth("IsMaster"),
            truth("Join"),
            number("ReplayedJournalId"),
            truth("CurrentConnected")),
        node ->
            List.of(
                Literal.of("FOLLOWER"),
                Literal.of(leader.equals(OptionalLong.of(node.id()))),
                Literal.of(node.epoch() > 0),
                Literal.of(peers.status(node.id()).sequence()),
                Literal.of(node.id() == peers.self())));
  }

  Listing backends() {
    Map<Long, Usage> usage =
        Usage.byBackend(snapshot.allTables().flatMap(table -> Replica.of(snapshot, table)));
    return listing(
        "BackendId",
        Node::isBackend,
        List.of(
            text("State"),
            truth("SystemDecommissioned"),
            number("TabletNum"),
            number("DataUsedCapacity"),
            new ResultColumn("AvailCapacity", DataType.BIGINT, true),
            new ResultColumn("TotalCapacity", DataType.BIGINT, true)),
        node -> backend(node, usage.getOrDefault(node.id(), Usage.NONE)));
  }

  private List<Literal> backend(Node node, Usage usage) {
    DiskSpace disk = peers.status(node.id()).disk();
    boolean known = !disk.equals(DiskSpace.UNKNOWN);
    return List.of(
        Literal.of(node.state().name()),
        Literal.of(node.state() == Node.State.DECOMMISSIONING),
        Literal.of(usage.replicas()),
        Literal.of(usage.bytes()),
        new Literal(DataType.BIGINT, known ? disk.freeBytes() : null),
        new Literal(DataType.BIGINT, known ? disk.totalBytes() : null));
  }

  /** The columns that every node has, and a role's own before the last of them. */
  private Listing listing(
      String idColumn,
      Predicate<Node> role,
      List<ResultColumn> ownColumns,
      Function<Node, List<Literal>> ownValues) {
    List<ResultColumn> columns =
        new ArrayList<>(
            List.of(
                number(idColumn),
                text("Host"),
                number("ArrowFlightSqlPort"),
                number("HttpPort"),
                number("PeerPort"),
                truth("Alive"),
                new ResultColumn("LastHeartbeat", DataType.datetime(0), true)));
    columns.addAll(ownColumns);
    columns.add(text("ErrMsg"));
    return Listing.of(
        columns,
        snapshot.cluster().nodes().stream()
            .filter(role)
            .map(node -> row(node, ownValues.apply(node))));
  }

  private List<Literal> row(Node node, List<Literal> ownValues) {
    PeerStatus status = peers.status(node.id());
    Instant heardAt = status.heardAt();
    List<Literal> row =
        new ArrayList<>(
            List.of(
                Literal.of(node.id()),
                Literal.of(node.address().host()),
                Literal.of(node.address().flightPort()),
                Literal.of(node.address().httpPort()),
                Literal.of(node.address().peerPort()),
                Literal.of(status.alive()),
                Placements.localTime(heardAt == null ? null : heardAt.toEpochMilli(), zone)));
    row.addAll(ownValues);
    row.add(Literal.of(status.failure()));
    return row;
  }
}
