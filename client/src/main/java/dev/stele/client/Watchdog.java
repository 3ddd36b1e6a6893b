package dev.stele.client;

import dev.stele.client.wire.FlightProtocol;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Ends a channel whose server has gone silent without closing its socket, as a paused or cut-off
 * one does. gRPC's own keep-alive cannot start sooner than after 10 seconds.
 *
 * <p>A server answers pings on its network threads, so one that is merely busy is not silent.
 * Silence is counted in ticks and not by the clock, so a pause of this process adds only one.
 */
final class Watchdog implements AutoCloseable {
  static final int SILENT_SECONDS = 6;

  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final ManagedChannel channel;
  private final Future<?> ticks;
  private volatile boolean heard = true;
  private volatile boolean pinging;
  private volatile boolean barked;
  private int silentTicks;

  Watchdog(ManagedChannel channel) {
    this.channel = channel;
    ticks = TIMER.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
  }

  /** Notes a sign of life, which counts when a ping waits behind much data. */
  void hear() {
    heard = true;
  }

  /** Whether it has ended the channel. */
  boolean hasBarked() {
    return barked;
  }

  @Override
  public void close() {
    ticks.cancel(false);
  }

  private void tick() {
    silentTicks = heard ? 0 : silentTicks + 1;
    heard = false;
    if (silentTicks >= SILENT_SECONDS) {
      barked = true;
      channel.shutdownNow();
    } else if (!pinging) {
      ping();
    }
  }

  private void ping() {
    pinging = true;
    ClientCall<byte[], byte[]> call = channel.newCall(FlightProtocol.PING, CallOptions.DEFAULT);
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onClose(Status status, Metadata trailers) {
            // Even a refused connection is no silence: its calls fail by themselves.
            heard = true;
            pinging = false;
          }
        },
        new Metadata());
    call.halfClose();
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = new Thread(work, "stele-watchdog");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(SILENT_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }
}
