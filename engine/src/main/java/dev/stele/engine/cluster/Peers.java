package dev.stele.engine.cluster;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Metadata;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** The members of the cluster as this node reaches them, itself included. Thread-safe. */
public final class Peers implements AutoCloseable {
  private final long self;
  private final Transport transport;
  private final Metadata metadata;
  private final InstantSource clock;
  private final Map<Long, Peer> others = new ConcurrentHashMap<>();
  private final Map<String, Handler<Object, ?>> handlers = new ConcurrentHashMap<>();
  private volatile Supplier<DiskSpace> disk = () -> DiskSpace.UNKNOWN;
  private volatile boolean closed;

  /**
   * Answers the calls to one method. It may block.
   *
   * @param <Q> the request
   * @param <R> the reply
   */
  public interface Handler<Q, R> {
    R handle(long caller, Q request);
  }

  public Peers(long self, Transport transport, Metadata metadata, InstantSource clock) {
    this.self = self;
    this.transport = transport;
    this.metadata = metadata;
    this.clock = clock;
  }

  /** This node's id. */
  public long self() {
    return self;
  }

  /** Whether this node leads the metadata, as far as it knows. Nothing's safety may rest on it. */
  public boolean isLeader() {
    return metadata.leader().orElse(0) == self;
  }

  /** A hint for choosing among nodes. A call to one that is not alive is still tried. */
  public boolean isAlive(long node) {
    return node == self || status(node).alive();
  }

  public PeerStatus status(long node) {
    if (node == self) {
      return new PeerStatus(true, clock.instant(), metadata.snapshot().sequence(), disk(), "");
    }
    return metadata.snapshot().cluster().find(node).isPresent()
        ? peer(node).status()
        : PeerStatus.UNHEARD.failing("It is not a member of the cluster.");
  }

  /** Says where heartbeats get the figures of this node's disk. */
  public void reportDisk(Supplier<DiskSpace> space) {
    disk = space;
  }

  public <Q, R> void serve(PeerMethod<Q, R> method, Handler<Q, R> handler) {
    handlers.put(
        method.name(), (caller, request) -> handler.handle(caller, method.request().cast(request)));
    transport.serve(
        method.name(),
        (caller, request) -> {
          if (closed) {
            throw stopping();
          }
          return PeerMethod.encode(
              handler.handle(caller, PeerMethod.decode(request, method.request())));
        });
  }

  /**
   * Calls a node without waiting; see {@link Transport#call}. The future also fails, with
   * UNAVAILABLE, once the node misses a heartbeat, so the timeout need only bound a live node's
   * work. A call to this node itself has no timeout.
   */
  public <Q, R> CompletableFuture<R> call(
      long node, PeerMethod<Q, R> method, Q request, Duration timeout) {
    if (node == self) {
      return CompletableFuture.supplyAsync(
          () -> callSelf(method, request), Thread.ofVirtual().name("stele-own-call")::start);
    }
    if (closed) {
      return CompletableFuture.failedFuture(stopping());
    }
    return peer(node)
        .watch(
            transport
                .call(node, method.name(), PeerMethod.encode(request), timeout)
                .thenApply(reply -> PeerMethod.decode(reply, method.reply())));
  }

  /** Calls a node and waits. A call to this node itself runs on the calling thread. */
  public <Q, R> R ask(long node, PeerMethod<Q, R> method, Q request, Duration timeout) {
    return node == self ? callSelf(method, request) : await(call(node, method, request, timeout));
  }

  /** Waits for a call's reply, or throws its failure. An interrupt fails it with CANCELLED. */
  public static <R> R await(CompletableFuture<R> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw cause(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SteleException(ErrorCode.CANCELLED, "Cancelled while waiting for a node.", e);
    }
  }

  /** A call's failure, without the wrappers that futures put around it. */
  public static SteleException cause(Throwable failure) {
    Throwable inner = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && inner != null ? cause(inner) : SteleException.from(failure);
  }

  /** Fails the calls that wait, and refuses further ones in both directions. */
  @Override
  public void close() {
    closed = true;
    others.values().forEach(peer -> peer.abandon(stopping().getMessage()));
  }

  Peer peer(long node) {
    return others.computeIfAbsent(node, _ -> new Peer(clock.instant()));
  }

  /** Forgets the nodes that have left the cluster. */
  void forgetRemoved() {
    others.forEach(
        (node, peer) -> {
          if (node < metadata.snapshot().cluster().nextId()
              && metadata.snapshot().cluster().find(node).isEmpty()) {
            others.remove(node);
            peer.abandon("It has left the cluster.");
          }
        });
  }

  DiskSpace disk() {
    return disk.get();
  }

  private <Q, R> R callSelf(PeerMethod<Q, R> method, Q request) {
    Handler<Object, ?> handler = handlers.get(method.name());
    if (handler == null) {
      throw new SteleException(ErrorCode.UNAVAILABLE, "This node is still starting.");
    }
    return method.reply().cast(handler.handle(self, request));
  }

  private static SteleException stopping() {
    return new SteleException(ErrorCode.UNAVAILABLE, "The node is stopping.");
  }
}
