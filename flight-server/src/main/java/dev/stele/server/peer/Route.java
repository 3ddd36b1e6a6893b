package dev.stele.server.peer;

import dev.stele.engine.cluster.NotDeliveredException;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.tls.Tls;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections to one other node. A call has one to itself, so none waits behind another's
 * bytes. If none is free it opens one, with no back-off. Thread-safe.
 */
final class Route {
  private static final Logger LOG = LoggerFactory.getLogger(Route.class);

  /** So few bytes fit into an idle socket's buffer, so writing them never blocks. */
  private static final int SMALL_BYTES = 4 << 10;

  private static final Duration MAX_IDLE = Duration.ofMinutes(1);
  private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(3);

  private final Hello hello;
  private final Roster roster;
  private final ClusterSecret secret;
  private final @Nullable Tls tls;
  private final Executor threads;
  private final Consumer<Reply> whenRefused;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();

  /** The most recently used comes first. */
  private final Deque<Connection> free = new ConcurrentLinkedDeque<>();

  private final AtomicBoolean greeting = new AtomicBoolean();
  private volatile String lastRefusal = "";
  private volatile boolean closed;

  Route(
      Hello hello,
      Roster roster,
      ClusterSecret secret,
      @Nullable Tls tls,
      Executor threads,
      Consumer<Reply> whenRefused) {
    this.hello = hello;
    this.roster = roster;
    this.secret = secret;
    this.tls = tls;
    this.threads = threads;
    this.whenRefused = whenRefused;
  }

  /** Never blocks. Completing {@code reply} from outside gives the call up. */
  void call(String method, byte[] request, Duration timeout, CompletableFuture<Reply> reply) {
    if (request.length > SMALL_BYTES || !sendOnFree(method, request, reply)) {
      threads.execute(() -> connectAndSend(method, request, timeout, reply));
    }
  }

  /**
   * Closes connections that are no longer needed, and opens one if there is none. That tells the
   * other node where this one listens, and tells this one if it has been removed.
   */
  void tend() {
    for (Connection connection : List.copyOf(free)) {
      if (connection.idleNanos() > MAX_IDLE.toNanos() && free.remove(connection)) {
        connection.close();
      }
    }
    if (open.isEmpty() && greeting.compareAndSet(false, true)) {
      threads.execute(this::greet);
    }
  }

  boolean isUnused() {
    return open.size() <= free.size();
  }

  void close() {
    closed = true;
    open.forEach(Connection::close);
  }

  private boolean sendOnFree(String method, byte[] request, CompletableFuture<Reply> reply) {
    for (Connection connection; (connection = free.pollFirst()) != null; ) {
      if (connection.send(method, request, reply)) {
        return true;
      }
    }
    return false;
  }

  private void connectAndSend(
      String method, byte[] request, Duration timeout, CompletableFuture<Reply> reply) {
    try {
      while (!reply.isDone() && !sendOnFree(method, request, reply)) {
        free.addFirst(connect(timeout));
      }
    } catch (NotDeliveredException e) {
      reply.completeExceptionally(e);
    }
  }

  private void greet() {
    try {
      free.addFirst(connect(GREETING_TIMEOUT));
    } catch (NotDeliveredException e) {
      LOG.debug("No greeting", e);
    } finally {
      greeting.set(false);
    }
  }

  private Connection connect(Duration timeout) {
    long node = hello.recipient();
    NodeAddress address =
        roster
            .addressOf(node)
            .orElseThrow(() -> new NotDeliveredException("Node " + node + " is unknown.", null));
    String cannot = "Cannot reach node %d (%s): ".formatted(node, address);
    Wire wire = null;
    try {
      wire = Wire.connect(address.host(), address.peerPort(), timeout, tls);
      Reply verdict = wire.greet(secret, hello);
      if (verdict.isDone()) {
        return adopt(wire);
      }
      wire.close();
      whenRefused.accept(verdict);
      throw refused(cannot + verdict.failure().getMessage());
    } catch (IOException | RejectedExecutionException e) {
      if (wire != null) {
        wire.close();
      }
      throw new NotDeliveredException(
          cannot + (e.getMessage() == null ? "the connection was closed" : e.getMessage()), e);
    }
  }

  private Connection adopt(Wire wire) throws IOException {
    lastRefusal = "";
    Connection connection = new Connection(wire);
    open.add(connection);
    if (closed) {
      throw new IOException("this node is shutting down");
    }
    threads.execute(
        () -> {
          try {
            connection.read(free::addFirst);
          } finally {
            open.remove(connection);
            free.remove(connection);
          }
        });
    return connection;
  }

  private NotDeliveredException refused(String message) {
    if (!message.equals(lastRefusal)) {
      lastRefusal = message;
      LOG.warn("{}", message);
    }
    return new NotDeliveredException(message, null);
  }
}
