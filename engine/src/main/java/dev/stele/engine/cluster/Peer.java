package dev.stele.engine.cluster;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.LeaseReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** What this node knows of another, and its calls that wait for that one. Thread-safe. */
final class Peer {
  /**
   * A lease can pass from one node to another between their reports, so a report counts until this
   * many newer ones have come.
   */
  private static final int REPORTS = 3;

  private final Instant knownSince;
  private final Set<Call> waiting = ConcurrentHashMap.newKeySet();
  private final Deque<LeaseReport> reports = new ArrayDeque<>();
  private volatile PeerStatus status = PeerStatus.UNHEARD;
  private volatile boolean answeredDuringBeat;
  private boolean beating;

  /** Equal only to itself. */
  private static final class Call {
    final CompletableFuture<?> outcome;

    Call(CompletableFuture<?> outcome) {
      this.outcome = outcome;
    }
  }

  Peer(Instant now) {
    knownSince = now;
  }

  PeerStatus status() {
    return status;
  }

  /** For how long it has answered no heartbeat, as far as this node can know. */
  Duration silence(Instant now) {
    Instant heardAt = status.heardAt();
    return Duration.between(heardAt == null ? knownSince : heardAt, now);
  }

  synchronized LeaseReport leases() {
    return reports.stream().reduce(LeaseReport::and).orElse(LeaseReport.EVERYTHING);
  }

  /** The call's outcome, or a failure as soon as the node is found dead. */
  <T> CompletableFuture<T> watch(CompletableFuture<T> call) {
    CompletableFuture<T> watched = new CompletableFuture<>();
    Call entry = new Call(watched);
    waiting.add(entry);
    var _ =
        call.whenComplete(
            (reply, failure) -> {
              waiting.remove(entry);
              if (failure == null) {
                answeredDuringBeat = true;
                watched.complete(reply);
              } else {
                watched.completeExceptionally(Peers.cause(failure));
              }
            });
    return watched;
  }

  /** False while the last heartbeat is under way. One at a time keeps the reports in order. */
  synchronized boolean beginBeat() {
    if (beating) {
      return false;
    }
    beating = true;
    answeredDuringBeat = false;
    return true;
  }

  synchronized void heard(Heartbeats.Pulse pulse, Instant now) {
    beating = false;
    status = new PeerStatus(true, now, pulse.leases().latest(), pulse.disk(), "");
    reports.addLast(pulse.leases());
    if (reports.size() > REPORTS) {
      reports.removeFirst();
    }
  }

  /** A node that has answered other calls meanwhile is busy, not dead. */
  void missed(SteleException failure) {
    synchronized (this) {
      beating = false;
      if (answeredDuringBeat) {
        return;
      }
      status = status.failing(failure.getMessage());
    }
    abandon("It does not answer heartbeats: " + failure.getMessage());
  }

  /** Fails the calls that wait. */
  void abandon(String reason) {
    SteleException failure = new SteleException(ErrorCode.UNAVAILABLE, reason);
    waiting.forEach(call -> call.outcome.completeExceptionally(failure));
  }
}
