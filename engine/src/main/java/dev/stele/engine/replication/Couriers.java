package dev.stele.engine.replication;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.SegmentRef;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sends one node's requests to copy, and knows which replicas are behind with them. Thread-safe.
 */
final class Couriers {
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(30);
  private static final long SLOWEST_BYTES_PER_SECOND = 2 << 20;

  /** A replica with this many late copies gets no more, which bounds the memory that they take. */
  private static final int MOST_LATE = 64;

  private final Peers peers;
  private final SegmentReads reads;

  /** By node, the copies that writers have stopped waiting for. */
  private final Map<Long, Integer> late = new ConcurrentHashMap<>();

  Couriers(Peers peers, SegmentReads reads) {
    this.peers = peers;
    this.reads = reads;
  }

  long self() {
    return peers.self();
  }

  /** Asks other nodes, all at once, each to copy its segments. */
  Map<Long, CompletableFuture<CopyRequest.Grant>> send(
      long write, Map<Long, List<SegmentRef>> shares) {
    Map<List<SegmentRef>, byte[]> requests = new HashMap<>();
    shares.values().forEach(share -> requests.computeIfAbsent(share, _ -> request(write, share)));
    Map<Long, CompletableFuture<CopyRequest.Grant>> calls = new HashMap<>();
    shares.forEach(
        (node, share) -> {
          long bytes = share.stream().mapToLong(SegmentRef::length).sum();
          Duration timeout = LEAST_TIMEOUT.plusSeconds(bytes / SLOWEST_BYTES_PER_SECOND);
          byte[] request = requests.computeIfAbsent(share, _ -> request(write, share));
          calls.put(
              node,
              late.getOrDefault(node, 0) < MOST_LATE
                  ? peers.call(node, CopyRequest.COPY, request, timeout)
                  : CompletableFuture.failedFuture(
                      new SteleException(
                          ErrorCode.UNAVAILABLE, "It is behind with earlier copies")));
        });
    return calls;
  }

  /** Whether a node is likely to answer about as soon as the others. */
  boolean isPrompt(long node) {
    return !late.containsKey(node) && peers.isAlive(node);
  }

  void noteLate(long node, CompletableFuture<?> call) {
    late.merge(node, 1, Integer::sum);
    var _ =
        call.whenComplete(
            (_, _) -> late.computeIfPresent(node, (_, count) -> count == 1 ? null : count - 1));
  }

  /** If the word is lost, the replica asks after a while. */
  void end(long node, CopyRequest.Grant grant, long sequence) {
    Replicator.End end = new Replicator.End(grant, sequence);
    var _ = peers.call(node, Replicator.END, end, Replicator.NOTICE_TIMEOUT);
  }

  private byte[] request(long write, List<SegmentRef> share) {
    return new CopyRequest(write, share, ByteBuffer.wrap(reads.read(new Pieces(share).next())))
        .bytes();
  }
}
