package dev.stele.server.raft;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.server.raftlog.RaftLog;

/** How far this member's machine has come, for those who wait for it. Thread-safe. */
final class Progress {
  private static final CompletableFuture<Boolean> REACHED = CompletableFuture.completedFuture(true);

  private final NavigableMap<Long, CompletableFuture<Boolean>> awaited = new TreeMap<>();
  private final Map<WriteId, CompletableFuture<byte[]>> expected = new ConcurrentHashMap<>();
  private volatile long index = RaftLog.INVALID_LOG_INDEX;
  private volatile long term;
  private volatile long leaps;

  /** The term of the last entry that was applied. */
  long term() {
    return term;
  }

  /** How often a snapshot has taken the place of entries, which then went unseen. */
  long leaps() {
    return leaps;
  }

  /** Completes when the entry at this index has been applied. */
  CompletableFuture<Boolean> reach(long target) {
    if (index >= target) {
      return REACHED;
    }
    synchronized (this) {
      return index >= target
          ? REACHED
          : awaited.computeIfAbsent(target, _ -> new CompletableFuture<>());
    }
  }

  /** Completes with the machine's reply, if the write is applied before {@link #forget}. */
  CompletableFuture<byte[]> expect(WriteId write) {
    return expected.computeIfAbsent(write, _ -> new CompletableFuture<>());
  }

  void forget(WriteId write) {
    expected.remove(write);
  }

  void reply(WriteId write, byte[] reply) {
    CompletableFuture<byte[]> writer = expected.get(write);
    if (writer != null) {
      writer.complete(reply);
    }
  }

  synchronized void advance(long newTerm, long newIndex) {
    term = newTerm;
    index = newIndex;
    while (!awaited.isEmpty() && awaited.firstKey() <= newIndex) {
      awaited.pollFirstEntry().getValue().complete(true);
    }
  }

  synchronized void leap(long newTerm, long newIndex) {
    leaps = leaps + 1;
    advance(newTerm, newIndex);
  }
}
