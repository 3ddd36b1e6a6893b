package dev.stele.server.peer;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.NotDeliveredException;
import dev.stele.engine.cluster.Transport;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.logging.Handler;
import org.jspecify.annotations.Nullable;

/**
 * The calls between nodes, over blocking TCP connections that each carry one at a time. Bytes go
 * straight between the caller's arrays and the socket, and a bulk call delays no other.
 */
public final class PeerTransport implements Transport, AutoCloseable {
  private static final long TEND_MILLIS = 500;
  private static final long STACK_BYTES = 16 << 20;

  private final NodeAddress address;
  private final ClusterSecret secret;
  private final @Nullable Tls tls;
  private final PeerListener listener;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("peer-", 1).stackSize(STACK_BYTES).factory());
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().name("peer-timer").factory());
  private final Map<Long, Route> routes = new ConcurrentHashMap<>();
  private final CompletableFuture<SteleException> removed = new CompletableFuture<>();
  private volatile @Nullable Roster roster;

  /** Takes the peer port. No call comes or goes before {@link #start}. */
  public PeerTransport(NodeAddress address, ClusterSecret secret, @Nullable Tls tls)
      throws IOException {
    this.address = address;
    this.secret = secret;
    this.tls = tls;
    listener =
        new PeerListener(
            new InetSocketAddress(address.host(), address.peerPort()), secret, tls, threads);
    timer.setRemoveOnCancelPolicy(true);
  }

  /**
   * Speaks for the roster's node from now on.
   *
   * @param isDispensable whether a removed node may be refused yet. Raft needs it until it has left
   *     the group too
   */
  public void start(Roster own, LongPredicate isDispensable) {
    roster = own;
    serve(Seed.ADDRESSES, (_, _) -> Json.write(own.whereabouts(address)));
    listener.start(hello -> own.judge(hello, isDispensable));
    var _ = timer.scheduleWithFixedDelay(() -> tend(own), 0, TEND_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Lets new nodes join through this one. */
  public void admitWith(Function<Applicant, Admission> admit) {
    serve(Seed.JOIN, (_, request) -> Json.write(admit.apply(Json.read(request, Applicant.class))));
  }

  /** Completes, with the other node's words, when one says that this node has been removed. */
  public CompletableFuture<SteleException> removed() {
    return removed.copy();
  }

  @Override
  public CompletableFuture<byte[]> call(
      long node, String method, byte[] request, Duration timeout) {
    Roster own = roster;
    if (own == null) {
      return CompletableFuture.failedFuture(notRunning(null));
    }
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    CompletableFuture<byte[]> result = new CompletableFuture<>();
    try {
      Future<?> alarm =
          timer.schedule(
              () -> reply.completeExceptionally(new TimeoutException(noAnswerWithin(timeout))),
              timeout.toNanos(),
              TimeUnit.NANOSECONDS);
      var _ =
          reply.whenComplete(
              (answer, failure) -> {
                alarm.cancel(false);
                if (failure != null) {
                  result.completeExceptionally(unavailable(node, failure));
                } else if (answer.isDone()) {
                  result.complete(answer.body());
                } else {
                  noteRefusal(answer);
                  result.completeExceptionally(answer.callFailure());
                }
              });
      var _ = result.whenComplete((_, failure) -> giveUp(reply, failure));
      route(own, node).call(method, request, timeout, reply);
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(notRunning(e));
    }
    return result;
  }

  @Override
  public void serve(String method, Handler handler) {
    listener.serve(method, handler);
  }

  /** Breaks every connection. Handlers that are running are left to finish. */
  @Override
  public void close() {
    threads.shutdown();
    timer.shutdown();
    routes.values().forEach(Route::close);
    listener.close();
  }

  private Route route(Roster own, long node) {
    return routes.computeIfAbsent(
        node,
        _ -> new Route(own.hello(address, node), own, secret, tls, threads, this::noteRefusal));
  }

  private void tend(Roster own) {
    for (long node : own.others()) {
      route(own, node).tend();
    }
    routes.forEach(
        (node, route) -> {
          if (own.isRemoved(node) && route.isUnused() && routes.remove(node, route)) {
            route.close();
          }
        });
  }

  private void noteRefusal(Reply reply) {
    if (reply.status() == Reply.Status.REMOVED) {
      removed.complete(reply.failure());
    }
  }

  private static void giveUp(CompletableFuture<Reply> reply, @Nullable Throwable failure) {
    if (failure != null) {
      reply.completeExceptionally(failure);
    }
  }

  private static String noAnswerWithin(Duration timeout) {
    return "it did not answer within " + timeout.toMillis() + " ms";
  }

  private static SteleException unavailable(long node, Throwable failure) {
    return failure instanceof NotDeliveredException known
        ? known
        : new SteleException(
            ErrorCode.UNAVAILABLE,
            "A call to node %d failed: %s.".formatted(node, failure.getMessage()),
            failure);
  }

  private static SteleException notRunning(@Nullable Throwable cause) {
    return new NotDeliveredException("This node is starting or shutting down.", cause);
  }
}
