package dev.stele.server.peer;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Transport;
import dev.stele.server.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The peer port. Each connection has a thread, which reads a call, handles it and replies. */
final class PeerListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PeerListener.class);

  private static final int BACKLOG = 1024;
  private static final Duration REST_AFTER_FAILURE = Duration.ofMillis(100);

  private final ServerSocket port = new ServerSocket();
  private final ClusterSecret secret;
  private final @Nullable Tls tls;
  private final Executor threads;
  private final Map<String, Transport.Handler> handlers = new ConcurrentHashMap<>();
  private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
  private final Handshakes handshakes = new Handshakes(BACKLOG);

  /** Takes the port, but answers nobody before {@link #start}. */
  PeerListener(InetSocketAddress address, ClusterSecret secret, @Nullable Tls tls, Executor threads)
      throws IOException {
    this.secret = secret;
    this.tls = tls;
    this.threads = threads;
    try {
      port.setReuseAddress(true);
      port.bind(address, BACKLOG);
    } catch (IOException e) {
      port.close();
      throw e;
    }
  }

  /** The judge is asked at each handshake, and again before each call. */
  void start(Function<Hello, Reply> judge) {
    threads.execute(() -> accept(judge));
  }

  void serve(String method, Transport.Handler handler) {
    handlers.put(method, handler);
  }

  @Override
  public void close() {
    try {
      port.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the peer port: {}", e.toString());
    }
    wires.forEach(Wire::close);
  }

  private void accept(Function<Hello, Reply> judge) {
    while (!port.isClosed()) {
      try {
        Socket socket = port.accept();
        handshakes.begin(socket);
        try {
          threads.execute(() -> converse(socket, judge));
        } catch (RejectedExecutionException | OutOfMemoryError e) {
          handshakes.end(socket);
          socket.close();
          throw new IOException(e);
        }
      } catch (IOException e) {
        if (!port.isClosed()) {
          LOG.warn("Cannot take a connection from another node: {}", e.toString());
          LockSupport.parkNanos(REST_AFTER_FAILURE.toNanos());
        }
      }
    }
  }

  private void converse(Socket socket, Function<Hello, Reply> judge) {
    Wire wire = null;
    try (socket) {
      Hello hello;
      try {
        wire = new Wire(socket, tls == null ? socket : tls.answer(socket));
        wires.add(wire);
        hello = port.isClosed() ? null : wire.answer(secret, judge);
      } finally {
        handshakes.end(socket);
      }
      while (hello != null) {
        String method = wire.readMethod();
        byte[] request = wire.readRequest();
        Reply verdict = judge.apply(hello);
        wire.writeReply(verdict.isDone() ? handle(hello, method, request) : verdict);
      }
    } catch (IOException | SteleException e) {
      LOG.debug("The connection from {} has ended", socket.getRemoteSocketAddress(), e);
    } finally {
      if (wire != null) {
        wires.remove(wire);
      }
    }
  }

  private Reply handle(Hello hello, String method, byte[] request) {
    Transport.Handler handler = handlers.get(method);
    if (hello.recipient() == Hello.NOBODY && !Seed.METHODS.contains(method)) {
      return Reply.of(
          Reply.Status.REFUSED, ErrorCode.ACCESS_DENIED, "The call names no recipient.");
    }
    if (handler == null) {
      return Reply.of(Reply.Status.REFUSED, ErrorCode.UNAVAILABLE, "The node is still starting.");
    }
    try {
      return new Reply(Reply.Status.DONE, handler.handle(hello.node(), request));
    } catch (SteleException e) {
      return Reply.of(Reply.Status.FAILED, e.code(), e.getMessage());
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.warn("The call {} from node {} failed", method, hello.node(), e);
      return Reply.of(Reply.Status.FAILED, ErrorCode.UNAVAILABLE, method + " failed: " + e);
    }
  }
}
