package dev.stele.client;

import dev.stele.client.wire.FlightProtocol;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A socket to a server, which the sessions of one process share. Small requests that are ready at
 * the same time then cost one system call at each end. Each call has its own flow control, so a
 * result that is left unread holds up no other. Thread-safe.
 */
final class SharedChannel {
  /** A socket is served by one thread at each end, so a larger machine gets more of them. */
  private static final int PER_SERVER = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

  private static final int LEAST_READ_BYTES = 2 << 10;

  /** Netty's own limit would take several system calls for each batch. */
  private static final int MOST_READ_BYTES = 512 << 10;

  /** Every channel that has a user. Also the lock for their counts of users. */
  private static final List<SharedChannel> OPEN = new ArrayList<>();

  private final InetSocketAddress server;
  private final Encryption encryption;
  private final ManagedChannel channel;
  private final @Nullable Watchdog watchdog;
  private int users;

  private SharedChannel(InetSocketAddress server, Encryption encryption, boolean watched) {
    this.server = server;
    this.encryption = encryption;
    channel =
        NettyChannelBuilder.forAddress(server, encryption.credentials())
            .directExecutor()
            .withOption(
                ChannelOption.RECVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(
                    LEAST_READ_BYTES, LEAST_READ_BYTES, MOST_READ_BYTES))
            .disableRetry()
            .flowControlWindow(FlightProtocol.WINDOW_BYTES)
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .keepAliveTime(FlightProtocol.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(FlightProtocol.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .build();
    watchdog = watched ? new Watchdog(channel) : null;
  }

  /**
   * Shares only a channel that is connected, since a broken one may be waiting to try again.
   *
   * @param watched whether it has a {@link Watchdog}
   */
  static SharedChannel acquire(InetSocketAddress server, Encryption encryption, boolean watched) {
    synchronized (OPEN) {
      List<SharedChannel> connected =
          OPEN.stream()
              .filter(open -> open.server.equals(server) && (open.watchdog != null) == watched)
              // A certificate is checked against the name, which addresses do not compare.
              .filter(
                  open ->
                      open.encryption.equals(encryption)
                          && open.server.getHostString().equals(server.getHostString()))
              .filter(open -> open.channel.getState(false) == ConnectivityState.READY)
              .limit(PER_SERVER)
              .toList();
      SharedChannel chosen;
      if (connected.size() < PER_SERVER) {
        chosen = new SharedChannel(server, encryption, watched);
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

  /** Notes a sign of the server's life. */
  void hear() {
    if (watchdog != null) {
      watchdog.hear();
    }
  }

  /** Says so if the watchdog is why a call ended. */
  Status explain(Status status) {
    return watchdog != null && watchdog.hasBarked()
        ? Status.UNAVAILABLE.withDescription(
            "it has been silent for " + Watchdog.SILENT_SECONDS + " seconds")
        : status;
  }

  /** Call it once for each {@link #acquire}. The last user closes the socket. */
  void release() {
    synchronized (OPEN) {
      if (--users > 0) {
        return;
      }
      OPEN.remove(this);
    }
    if (watchdog != null) {
      watchdog.close();
    }
    channel.shutdownNow();
  }
}
