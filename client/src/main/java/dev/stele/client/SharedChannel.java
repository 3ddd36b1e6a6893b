package dev.stele.client;

import dev.stele.client.wire.FlightProtocol;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A socket to a server, which the sessions of one process share. Small requests that are ready at
 * the same time then cost one system call at each end. Each call has its own flow control, so a
 * result that is left unread holds up no other. Thread-safe.
 */
final class SharedChannel {
  /** A socket is served by one thread at each end, so a larger machine gets more of them. */
  private static final int PER_SERVER = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

  /** Every channel that has a user. Also the lock for their counts of users. */
  private static final List<SharedChannel> OPEN = new ArrayList<>();

  private final InetSocketAddress server;
  private final ManagedChannel channel;
  private int users;

  private SharedChannel(InetSocketAddress server) {
    this.server = server;
    channel =
        NettyChannelBuilder.forAddress(server)
            .usePlaintext()
            .directExecutor()
            .disableRetry()
            .flowControlWindow(FlightProtocol.WINDOW_BYTES)
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .keepAliveTime(FlightProtocol.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(FlightProtocol.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .build();
  }

  /** Shares only a channel that is connected, since a broken one may be waiting to try again. */
  static SharedChannel acquire(InetSocketAddress server) {
    synchronized (OPEN) {
      List<SharedChannel> connected =
          OPEN.stream()
              .filter(open -> open.server.equals(server))
              .filter(open -> open.channel.getState(false) == ConnectivityState.READY)
              .limit(PER_SERVER)
              .toList();
      SharedChannel chosen;
      if (connected.size() < PER_SERVER) {
        chosen = new SharedChannel(server);
        OPEN.add(chosen);
      } else {
        chosen = Collections.min(connected, Comparator.comparingInt(open -> open.users));
      }
      chosen.users++;
      return chosen;
    }
  }

  ClientCall<byte[], byte[]> newCall(MethodDescriptor<byte[], byte[]> method, CallOptions options) {
    return channel.newCall(method, options);
  }

  /** Call it once for each {@link #acquire}. The last user closes the socket. */
  void release() {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(this);
        channel.shutdownNow();
      }
    }
  }
}
