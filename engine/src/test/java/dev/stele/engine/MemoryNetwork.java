package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Transport;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls between the nodes of one JVM, which a test can watch, hold up and lose. */
public final class MemoryNetwork {
  private final Map<Long, Map<String, Transport.Handler>> nodes = new ConcurrentHashMap<>();
  private final Set<Long> cutOff = ConcurrentHashMap.newKeySet();
  private final AtomicInteger running = new AtomicInteger();
  private volatile Tap requests = (_, _, _) -> true;
  private volatile Tap replies = (_, _, _) -> true;

  /** Sees a message on the call's own thread, which it may block, and says if it gets through. */
  public interface Tap {
    boolean passes(long caller, long callee, String method);
  }

  public void tapRequests(Tap tap) {
    requests = tap;
  }

  public void tapReplies(Tap tap) {
    replies = tap;
  }

  public void cutOff(long node) {
    cutOff.add(node);
  }

  public void reconnect(long node) {
    cutOff.remove(node);
  }

  public boolean isReachable(long node) {
    return nodes.containsKey(node) && !cutOff.contains(node);
  }

  /** Whether no call is under way. */
  public boolean isIdle() {
    return running.get() == 0;
  }

  /** A node's transport, which works until {@link #detach}. */
  public Transport attach(long self) {
    Map<String, Transport.Handler> handlers = new ConcurrentHashMap<>();
    nodes.put(self, handlers);
    return new Transport() {
      @Override
      @SuppressWarnings("ReferenceEquality") // Each start of a node has a map of its own.
      public CompletableFuture<byte[]> call(
          long node, String method, byte[] request, Duration timeout) {
        CompletableFuture<byte[]> reply = new CompletableFuture<>();
        running.incrementAndGet();
        Thread.startVirtualThread(
            () -> {
              try {
                require(nodes.get(self) == handlers, self, node);
                reply.complete(deliver(self, node, method, request));
              } catch (RuntimeException | Error e) {
                SteleException failure = SteleException.from(e);
                reply.completeExceptionally(
                    new SteleException(failure.code(), failure.getMessage(), e));
              } finally {
                running.decrementAndGet();
              }
            });
        return reply
            .completeOnTimeout(null, timeout.toNanos(), TimeUnit.NANOSECONDS)
            .thenApply(
                bytes -> {
                  if (bytes == null) {
                    throw new SteleException(ErrorCode.UNAVAILABLE, "The call timed out.");
                  }
                  return bytes;
                });
      }

      @Override
      public void serve(String method, Handler handler) {
        handlers.put(method, handler);
      }
    };
  }

  public void detach(long node) {
    nodes.remove(node);
  }

  private byte[] deliver(long caller, long callee, String method, byte[] request) {
    require(requests.passes(caller, callee, method), caller, callee);
    Transport.Handler handler = nodes.getOrDefault(callee, Map.of()).get(method);
    require(handler != null, caller, callee);
    byte[] reply;
    try {
      reply = handler.handle(caller, request);
    } catch (SteleException refusal) {
      require(replies.passes(caller, callee, method), caller, callee);
      throw refusal;
    }
    require(replies.passes(caller, callee, method), caller, callee);
    return reply;
  }

  private void require(boolean passes, long caller, long callee) {
    if (!passes || !isReachable(caller) || !isReachable(callee)) {
      throw new SteleException(ErrorCode.UNAVAILABLE, "Node " + callee + " cannot be reached.");
    }
  }
}
