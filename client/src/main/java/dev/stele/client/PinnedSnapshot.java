package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A snapshot that is renewed in the background until it is closed. Thread-safe. */
public final class PinnedSnapshot implements AutoCloseable {
  private static final long RENEWAL_SECONDS = 60;

  /** No thread stays behind to keep a connector's classes loaded. */
  private static final Executor BACKGROUND =
      task -> {
        Thread thread = new Thread(task, "stele-snapshot");
        thread.setDaemon(true);
        thread.start();
      };

  private final Servers servers;
  private final String token;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile CompletableFuture<Boolean> timer = closed;

  PinnedSnapshot(Servers servers, String token) {
    this.servers = servers;
    this.token = token;
    waitToRenew();
  }

  /** Names the snapshot to any session of the same user, at any node. */
  public String token() {
    return token;
  }

  /** Returns at once. If the cluster does not hear of it, the snapshot expires in 10 minutes. */
  @Override
  public void close() {
    if (closed.complete(true)) {
      timer.cancel(false);
      BACKGROUND.execute(() -> tell(new Request.ReleaseScan(token)));
    }
  }

  private void waitToRenew() {
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    timer = next;
    var unused =
        next.completeOnTimeout(true, RENEWAL_SECONDS, TimeUnit.SECONDS)
            .thenRun(() -> BACKGROUND.execute(this::renew));
  }

  private void renew() {
    if (!closed.isDone() && tell(new Request.RenewScan(token))) {
      waitToRenew();
    }
  }

  /** Whether asking again could be of any use. A reader finds out if the snapshot is lost. */
  private boolean tell(Request request) {
    try {
      servers.ask(request);
      return true;
    } catch (SteleException e) {
      return e.code() != ErrorCode.INVALID_TICKET && e.code() != ErrorCode.CANCELLED;
    }
  }
}
