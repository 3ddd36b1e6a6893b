package dev.stele.server.fault;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.NotDeliveredException;
import dev.stele.engine.cluster.Transport;
import dev.stele.history.Workers;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/**
 * Calls between nodes. A trap at {@link Event.Calling} fails the call and delivers it late all the
 * same, and one at {@link Event.Handled} loses the reply.
 */
final class FaultyNetwork implements AutoCloseable {
  private static final Duration LATENESS = Duration.ofMillis(150);

  private final Map<Long, Socket> sockets = new ConcurrentHashMap<>();
  private final Set<Call> waiting = ConcurrentHashMap.newKeySet();
  private final Set<String> methodsHandled = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("peer-call-", 1).factory());
  private final BiConsumer<String, Throwable> onBug;
  private volatile Barrier barrier = Barrier.NONE;

  /** Says which calls cannot be made. */
  interface Barrier {
    Barrier NONE = (_, _, _) -> false;

    boolean stops(long caller, long callee, String method);

    /** Stops all calls from and to a node whose method begins like this. */
    static Barrier around(long node, String... prefixes) {
      return (caller, callee, method) ->
          (caller == node || callee == node)
              && Set.of(prefixes).stream().anyMatch(method::startsWith);
    }
  }

  private record Call(Socket from, Socket to, String method, CompletableFuture<byte[]> reply) {
    void fail(String why) {
      reply.completeExceptionally(
          new SteleException(ErrorCode.UNAVAILABLE, method + " to node " + to.node + ": " + why));
    }
  }

  /** The consumer hears of handlers that fail in a way that no fault explains. */
  FaultyNetwork(BiConsumer<String, Throwable> onBug) {
    this.onBug = onBug;
  }

  Transport attach(long node, Life life) {
    Socket socket = new Socket(node, life);
    sockets.put(node, socket);
    return socket;
  }

  void raise(Barrier next) {
    barrier = next;
    breakConnections();
  }

  /** Fails the calls that wait on a process that has ended, or across the barrier. */
  void breakConnections() {
    waiting.stream().filter(call -> !isConnected(call)).forEach(call -> call.fail("it broke off"));
  }

  boolean hasHandled(String method) {
    return methodsHandled.contains(method);
  }

  @Override
  public void close() {
    threads.shutdown();
    Workers.await("every handler has returned", threads::isTerminated);
  }

  private boolean isConnected(Call call) {
    return !call.from.life.hasEnded()
        && !call.to.life.hasEnded()
        && !barrier.stops(call.from.node, call.to.node, call.method);
  }

  private void carry(Call call, byte[] request) {
    if (call.from.life.reach(new Event.Calling(call.method, request))) {
      call.fail("it is late");
      LockSupport.parkNanos(LATENESS.toNanos());
    }
    Transport.Handler handler = call.to.handlers.get(call.method);
    if (!call.from.life.proceeds()
        || !call.to.life.proceeds()
        || !isConnected(call)
        || handler == null) {
      call.fail("it was not taken");
      return;
    }
    Runnable answer = handle(call, handler, request);
    boolean lost = call.to.life.reach(new Event.Handled(call.method));
    if (!lost && call.to.life.proceeds() && call.from.life.proceeds()) {
      lost = call.from.life.reach(new Event.Replied(call.method, request));
    }
    if (lost || !isConnected(call)) {
      call.fail("the reply was lost");
    } else {
      answer.run();
    }
  }

  /** Returns what gives the caller its answer. */
  private Runnable handle(Call call, Transport.Handler handler, byte[] request) {
    try {
      byte[] reply = handler.handle(call.from.node, request);
      methodsHandled.add(call.method);
      return () -> call.reply.complete(reply);
    } catch (RuntimeException | Error e) {
      SteleException failure = SteleException.from(e);
      if (failure.code() == ErrorCode.INTERNAL_ERROR && !call.to.life.hasEnded()) {
        onBug.accept(call.method + " on node " + call.to.node, e);
      }
      // Only the code and the message cross a real network.
      ErrorCode code = e instanceof SteleException ? failure.code() : ErrorCode.UNAVAILABLE;
      return () -> call.reply.completeExceptionally(new SteleException(code, failure.getMessage()));
    }
  }

  private final class Socket implements Transport {
    private final long node;
    private final Life life;
    private final Map<String, Handler> handlers = new ConcurrentHashMap<>();

    Socket(long node, Life life) {
      this.node = node;
      this.life = life;
    }

    @Override
    public CompletableFuture<byte[]> call(
        long to, String method, byte[] request, Duration timeout) {
      Call call = new Call(this, sockets.get(to), method, new CompletableFuture<>());
      if (call.to == null || !isConnected(call)) {
        return CompletableFuture.failedFuture(
            new NotDeliveredException("Cannot connect to node " + to + ".", null));
      }
      waiting.add(call);
      CompletableFuture<Boolean> timer =
          new CompletableFuture<Boolean>()
              .completeOnTimeout(true, timeout.toNanos(), TimeUnit.NANOSECONDS);
      var _ = timer.thenRun(() -> call.fail("it timed out"));
      var _ =
          call.reply.whenComplete(
              (_, _) -> {
                waiting.remove(call);
                timer.cancel(false);
              });
      threads.execute(() -> carry(call, request));
      return call.reply;
    }

    @Override
    public void serve(String method, Handler handler) {
      handlers.put(method, handler);
    }
  }
}
