package dev.stele.server.peer;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calling end of a wire. A thread of its own reads it even while it is idle, so it is known to
 * be dead as soon as the other node's process is. Thread-safe.
 */
final class Connection {
  private final Wire wire;
  private @Nullable CompletableFuture<Reply> current;
  private boolean closed;
  private long lastUsed = System.nanoTime();

  Connection(Wire wire) {
    this.wire = wire;
  }

  /** Sends a call that this connection will answer, or returns false and sends nothing. */
  boolean send(String method, byte[] request, CompletableFuture<Reply> reply) {
    synchronized (this) {
      if (closed) {
        return false;
      }
      current = reply;
      lastUsed = System.nanoTime();
    }
    // The answer to a call that was given up must not be taken for that of the next.
    var _ = reply.whenComplete((_, _) -> closeIfWaitingFor(reply));
    try {
      wire.writeCall(method, request);
    } catch (IOException e) {
      reply.completeExceptionally(e);
    }
    return true;
  }

  /** Reads replies until the connection ends, and tells each time that it is free again. */
  void read(Consumer<Connection> whenFree) {
    Throwable end = null;
    try {
      while (true) {
        Reply reply = wire.readReply();
        CompletableFuture<Reply> waiter = takeCurrent();
        whenFree.accept(this);
        if (waiter != null) {
          waiter.complete(reply);
        }
      }
    } catch (IOException | OutOfMemoryError e) {
      end = e;
    } finally {
      close();
      CompletableFuture<Reply> waiter = takeCurrent();
      if (waiter != null) {
        waiter.completeExceptionally(new IOException("the connection was lost", end));
      }
    }
  }

  synchronized long idleNanos() {
    return System.nanoTime() - lastUsed;
  }

  synchronized void close() {
    closed = true;
    wire.close();
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized void closeIfWaitingFor(CompletableFuture<Reply> reply) {
    if (current == reply) {
      close();
    }
  }

  private synchronized @Nullable CompletableFuture<Reply> takeCurrent() {
    CompletableFuture<Reply> waiter = current;
    current = null;
    return waiter;
  }
}
