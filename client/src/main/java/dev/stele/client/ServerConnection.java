package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.client.wire.Protobuf;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A logged-in connection to one server, with its idle exchanges. One exchange is always kept open,
 * which tells the server that the session is still wanted. A connection on which a call finds the
 * server unavailable is retired: it takes no new call, and logs out once its last one has ended.
 *
 * <p>Thread-safe, and free of locks because network threads retire it.
 */
final class ServerConnection implements AutoCloseable {
  private static final int MAX_IDLE_EXCHANGES = 4;
  private static final Duration LOGOUT_TIMEOUT = Duration.ofSeconds(2);

  private final SharedChannel channel;
  private final String server;
  private final String token;
  private final Deque<FlightCall> idle = new ConcurrentLinkedDeque<>();

  /** Every call that is still open. */
  private final Set<FlightCall> calls = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean loggingOut = new AtomicBoolean();
  private final CompletableFuture<Boolean> loggedOut = new CompletableFuture<>();
  private volatile boolean retired;

  ServerConnection(
      InetSocketAddress address,
      Encryption encryption,
      boolean watched,
      String credentials,
      Duration timeout) {
    server = address.getHostString() + ":" + address.getPort();
    InetSocketAddress resolved = new InetSocketAddress(address.getHostString(), address.getPort());
    if (resolved.isUnresolved()) {
      throw new SteleException(ErrorCode.UNAVAILABLE, "Unknown host " + address.getHostString());
    }
    channel = SharedChannel.acquire(resolved, encryption, watched);
    try {
      token = logIn(credentials, timeout);
    } catch (RuntimeException e) {
      channel.release();
      throw e;
    }
    release(open(FlightProtocol.DO_EXCHANGE));
  }

  FlightCall open(MethodDescriptor<byte[], byte[]> method) {
    FlightCall call = new FlightCall(channel, method, CallOptions.DEFAULT, server);
    // Added before the test, so that a connection that is retired meanwhile sees the call.
    calls.add(call);
    if (retired) {
      forget(call);
      throw new SteleException(
          ErrorCode.UNAVAILABLE, "The connection to " + server + " has been closed");
    }
    call.start(
        token,
        unavailable -> {
          if (unavailable) {
            retire();
          }
          forget(call);
        });
    return call;
  }

  /** An exchange for the caller alone, who then hands it to {@link #release}. */
  FlightCall takeExchange() {
    for (FlightCall exchange; (exchange = idle.poll()) != null; ) {
      if (!exchange.hasEnded()) {
        return exchange;
      }
    }
    return open(FlightProtocol.DO_EXCHANGE);
  }

  /** Takes back an exchange that has had its whole reply, or has been cancelled. */
  void release(FlightCall exchange) {
    if (idle.size() >= MAX_IDLE_EXCHANGES) {
      exchange.cancel();
    } else if (!exchange.hasEnded()) {
      idle.push(exchange);
    } else if (idle.isEmpty()) {
      try {
        idle.push(open(FlightProtocol.DO_EXCHANGE));
      } catch (SteleException e) {
        // A retired connection has no session to keep.
      }
    }
    if (retired) {
      retire();
    }
  }

  /** Lets the calls that are at work finish, and begins no more. */
  void retire() {
    retired = true;
    for (FlightCall exchange; (exchange = idle.poll()) != null; ) {
      exchange.cancel();
    }
    logOutIfUnused();
  }

  boolean isRetired() {
    return retired;
  }

  /** Whether it holds nothing any more. */
  boolean isFinished() {
    return loggedOut.isDone();
  }

  @Override
  public void close() {
    retired = true;
    idle.clear();
    List.copyOf(calls).forEach(call -> call.cancel(Connector.closedFailure()));
    logOut();
    loggedOut.join();
  }

  private void forget(FlightCall call) {
    calls.remove(call);
    logOutIfUnused();
  }

  private void logOutIfUnused() {
    if (retired && calls.isEmpty()) {
      logOut();
    }
  }

  /** Does not wait. A server that does not hear of it lets the session expire. */
  private void logOut() {
    if (loggingOut.compareAndSet(false, true)) {
      FlightCall logout = timedCall(FlightProtocol.DO_ACTION, LOGOUT_TIMEOUT);
      logout.start(
          token,
          unavailable -> {
            channel.release();
            loggedOut.complete(true);
          });
      logout.send(Protobuf.textMessage(FlightProtocol.CLOSE_SESSION));
      logout.finishSending();
    }
  }

  private String logIn(String credentials, Duration timeout) {
    FlightCall handshake = timedCall(FlightProtocol.HANDSHAKE, timeout);
    handshake.start(credentials, unavailable -> {});
    handshake.finish();
    String bearer = handshake.authorization();
    if (bearer == null) {
      throw new SteleException(
          ErrorCode.UNAVAILABLE, "The server at " + server + " gave no token. Is it Stele?");
    }
    return bearer;
  }

  private FlightCall timedCall(MethodDescriptor<byte[], byte[]> method, Duration timeout) {
    CallOptions options =
        CallOptions.DEFAULT.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS);
    return new FlightCall(channel, method, options, server);
  }
}
