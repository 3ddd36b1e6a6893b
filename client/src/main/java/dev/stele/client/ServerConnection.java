package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.client.wire.Protobuf;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A logged-in connection to one server, with its idle exchanges. One exchange is always kept open,
 * which tells the server that the session is still wanted. Thread-safe.
 */
final class ServerConnection implements AutoCloseable {
  private static final int MAX_IDLE_EXCHANGES = 4;
  private static final Duration LOGOUT_TIMEOUT = Duration.ofSeconds(2);

  private final SharedChannel channel;
  private final String server;
  private final String token;
  private final Deque<FlightCall> idle = new ArrayDeque<>();

  /** Every call that may still be open. */
  private final List<FlightCall> calls = new ArrayList<>();

  private boolean closed;

  ServerConnection(InetSocketAddress address, String user, String password, Duration timeout) {
    server = address.getHostString() + ":" + address.getPort();
    InetSocketAddress resolved = new InetSocketAddress(address.getHostString(), address.getPort());
    if (resolved.isUnresolved()) {
      throw new SteleException(ErrorCode.UNAVAILABLE, "Unknown host " + address.getHostString());
    }
    channel = SharedChannel.acquire(resolved);
    try {
      token = logIn(user, password, timeout);
    } catch (RuntimeException e) {
      channel.release();
      throw e;
    }
    idle.push(open(FlightProtocol.DO_EXCHANGE));
  }

  synchronized FlightCall open(MethodDescriptor<byte[], byte[]> method) {
    if (closed) {
      throw closedFailure();
    }
    calls.removeIf(FlightCall::hasEnded);
    FlightCall call = new FlightCall(channel.newCall(method, CallOptions.DEFAULT), server, token);
    calls.add(call);
    return call;
  }

  /** An exchange for the caller alone, who then hands it to {@link #release}. */
  synchronized FlightCall takeExchange() {
    idle.removeIf(FlightCall::hasEnded);
    return idle.isEmpty() ? open(FlightProtocol.DO_EXCHANGE) : idle.pop();
  }

  /** Takes back an exchange that has had its whole reply, or has been cancelled. */
  synchronized void release(FlightCall exchange) {
    if (closed || idle.size() == MAX_IDLE_EXCHANGES) {
      exchange.cancel();
    } else if (!exchange.hasEnded()) {
      idle.push(exchange);
    } else if (idle.isEmpty()) {
      idle.push(open(FlightProtocol.DO_EXCHANGE));
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      idle.clear();
      calls.forEach(call -> call.cancel(closedFailure()));
      calls.clear();
    }
    FlightCall logout = openTimed(FlightProtocol.DO_ACTION, token, LOGOUT_TIMEOUT);
    try {
      logout.send(Protobuf.textMessage(FlightProtocol.CLOSE_SESSION));
      logout.finish();
    } catch (SteleException e) {
      // A server that did not hear of it lets the session expire.
    } finally {
      channel.release();
    }
  }

  private static SteleException closedFailure() {
    return new SteleException(ErrorCode.UNAVAILABLE, "The connection is closed");
  }

  private String logIn(String user, String password, Duration timeout) {
    byte[] secret = (user + ":" + password).getBytes(StandardCharsets.UTF_8);
    String credentials = FlightProtocol.BASIC + Base64.getEncoder().encodeToString(secret);
    FlightCall handshake = openTimed(FlightProtocol.HANDSHAKE, credentials, timeout);
    handshake.finish();
    String bearer = handshake.authorization();
    if (bearer == null) {
      throw new SteleException(
          ErrorCode.UNAVAILABLE, "The server at " + server + " gave no token. Is it Stele?");
    }
    return bearer;
  }

  private FlightCall openTimed(
      MethodDescriptor<byte[], byte[]> method, String credentials, Duration timeout) {
    CallOptions options =
        CallOptions.DEFAULT.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS);
    return new FlightCall(channel.newCall(method, options), server, credentials);
  }
}
