package dev.stele.server;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.Engine;
import dev.stele.engine.cluster.Transport;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.flight.FlightService;
import dev.stele.server.http.HttpService;
import dev.stele.server.mysql.MySqlService;
import dev.stele.server.peer.ClusterSecret;
import dev.stele.server.peer.PeerTransport;
import dev.stele.server.peer.Roster;
import dev.stele.server.raft.RaftTimeouts;
import dev.stele.server.raft.RatisLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node, with its ports. */
public final class SteleServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SteleServer.class);
  private static final Duration HEALTH_PATIENCE = Duration.ofSeconds(2);

  private final ServerOptions options;

  /** The last to start comes first, and is the first to stop. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final CompletableFuture<SteleException> failure = new CompletableFuture<>();
  private volatile boolean ready;
  private volatile boolean closing;

  private interface Listener<T> {
    T start() throws IOException;
  }

  private SteleServer(ServerOptions options) {
    this.options = options;
  }

  /**
   * Joins or recovers, waits for the cluster's majority, and opens the ports. After a failure,
   * nothing is left running.
   */
  public static SteleServer start(ServerOptions options) {
    SteleServer server = new SteleServer(options);
    try {
      server.open();
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw server.failure.isDone() && server.failure.join().code() == ErrorCode.ACCESS_DENIED
          ? server.failure.join()
          : e;
    }
  }

  /**
   * Waits until this node is of no more use to its cluster, because it was removed or its log has
   * stopped, and returns why. A node that can have no peers goes on answering queries.
   */
  public SteleException awaitFailure() {
    return failure.join();
  }

  /** Stops listening, ends the work in progress, and closes the data folder. */
  @Override
  public synchronized void close() {
    closing = true;
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.error("A part of the server did not stop cleanly", e);
      }
    }
  }

  private void open() {
    NodeAddress address = options.address();
    ClusterSecret secret = options.secret();
    // A port that is taken is found before the cluster has heard of this node.
    PeerTransport peers =
        secret == null
            ? null
            : listen(address.peerPort(), () -> new PeerTransport(address, secret, options.tls()));
    Roster roster = Enrolment.server(options);
    ClusterNode node =
        new ClusterNode(
            options.folders(),
            roster,
            peers == null ? Transport.NONE : peers,
            RaftTimeouts.DEFAULT);
    RatisLog log = node.log();
    if (peers != null) {
      var _ = peers.removed().thenAccept(log::stop);
      var _ = log.stopped().thenAccept(reason -> fail(roster, reason));
      // Closing the rest can take long, and the others must not count on this node meanwhile.
      var _ = failure.thenRun(peers::close);
      peers.start(roster, log::excludes);
    }
    Engine engine = LocalEngine.start(node, options.folders(), address, options.rootPassword());
    parts.push(engine);
    parts.push(
        () -> {
          if (roster.isRemoved(roster.id())) {
            log.leave();
          }
        });

    String host = address.host();
    byte[] ticketKey = secret == null ? null : secret.ticketKey(roster.cluster());
    listen(
        address.flightPort(),
        () -> FlightService.start(engine, host, address.flightPort(), ticketKey, options.tls()));
    listen(
        address.httpPort(),
        () ->
            HttpService.start(
                engine,
                host,
                address.httpPort(),
                LocalEngine.threads(),
                () -> check(roster, log),
                options.tls()));
    int mySqlPort = Ports.mySqlOf(address);
    listen(mySqlPort, () -> MySqlService.start(engine, host, mySqlPort, options.tls()));
    if (peers != null) {
      peers.admitWith(applicant -> node.admit(engine, applicant));
      takeVote(roster, log);
    }
    ready = true;
    parts.push(
        PlannerWarmUp.start(() -> engine.login(LocalEngine.ROOT_USER, options.rootPassword())));
  }

  private static void takeVote(Roster roster, RatisLog log) {
    if (roster.roles().contains(Node.Role.FRONTEND)) {
      log.volunteer();
      if (!log.awaitVote()) {
        LOG.warn(
            "This frontend has no vote until the frontends that are down return or are dropped");
      }
    }
  }

  /** Fails with UNAVAILABLE unless the node could serve a request now. */
  private void check(Roster roster, RatisLog log) {
    if (!ready || closing || roster.isRemoved(roster.id())) {
      throw new SteleException(ErrorCode.UNAVAILABLE, "The node is starting or shutting down.");
    }
    log.sync(HEALTH_PATIENCE);
  }

  private void fail(Roster roster, Throwable reason) {
    if (reason instanceof SteleException known && known.code() == ErrorCode.ACCESS_DENIED) {
      failure.complete(known);
    } else if (roster.isRemoved(roster.id())) {
      failure.complete(Roster.removal(roster.id()));
    } else if (!closing) {
      failure.complete(
          new SteleException(
              ErrorCode.UNAVAILABLE, "The metadata log has stopped: " + reason, reason));
    }
  }

  private <T extends AutoCloseable> T listen(int port, Listener<T> listener) {
    try {
      T started = listener.start();
      parts.push(started);
      return started;
    } catch (IOException e) {
      Throwable reason = e.getCause() == null ? e : e.getCause();
      throw new SteleException(
          ErrorCode.IO_ERROR,
          "Cannot listen on %s:%d: %s. Choose other ports with --port-offset."
              .formatted(options.address().host(), port, reason.getMessage()),
          e);
    }
  }
}
