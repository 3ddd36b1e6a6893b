package dev.stele.engine.load.claim;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.load.claim.Holdings.Turn;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Standing;
import dev.stele.engine.metadata.Transaction;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The leader's record of who holds which label and whose turn it is at each table. The holders know
 * best: it asks them all when it takes office, and asks one before it refuses anybody on its
 * behalf. Thread-safe.
 */
final class Arbiter {
  static final PeerMethod<Request, PeerMethod.Empty> CLAIM =
      new PeerMethod<>("claim.label", Request.class, PeerMethod.Empty.class);
  static final PeerMethod<Transaction, PeerMethod.Empty> ABORTED =
      new PeerMethod<>("claim.aborted", Transaction.class, PeerMethod.Empty.class);
  static final PeerMethod<Transaction.Key, LabelState> STATE =
      new PeerMethod<>("claim.state", Transaction.Key.class, LabelState.class);

  /** Says whether the turn has come. If not, the caller asks again and keeps its place. */
  static final PeerMethod<Turn, Boolean> AWAIT_TURN =
      new PeerMethod<>("claim.turn", Turn.class, Boolean.class);

  static final PeerMethod<Turn, PeerMethod.Empty> END_TURN =
      new PeerMethod<>("claim.end-turn", Turn.class, PeerMethod.Empty.class);

  private static final Duration TURN_WAIT = Duration.ofMillis(250);
  private static final Duration LIVE_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration SILENT_TIMEOUT = Duration.ofMillis(250);
  private static final int REMEMBERED_ABORTS = 100_000;

  private final Metadata metadata;
  private final Peers peers;
  private final Map<Transaction.Key, Claim> claims = new ConcurrentHashMap<>();
  private final TurnQueues turns = new TurnQueues();

  /** Forgetting one is safe, since an UNKNOWN label is as free as an ABORTED one. */
  private final Set<Transaction.Key> aborted =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .maximumSize(REMEMBERED_ABORTS)
              .<Transaction.Key, Boolean>build()
              .asMap());

  private volatile boolean inOffice;

  /** A wish for a label, by a node that has seen the snapshot with this sequence. */
  record Request(Transaction transaction, long sequence) {}

  private record Claim(long node, Transaction transaction) {}

  Arbiter(Metadata metadata, Peers peers) {
    this.metadata = metadata;
    this.peers = peers;
  }

  void serve() {
    peers.serve(CLAIM, this::claim);
    peers.serve(ABORTED, this::noteAbort);
    peers.serve(STATE, (_, label) -> state(label));
    peers.serve(AWAIT_TURN, (_, turn) -> awaitTurn(turn));
    peers.serve(
        END_TURN,
        (_, turn) -> {
          turns.remove(turn);
          return PeerMethod.EMPTY;
        });
  }

  /** Drops a claim of this node's own. Those of others go at the next {@link #sweep}. */
  void release(Transaction transaction) {
    claims.remove(transaction.key(), new Claim(peers.self(), transaction));
  }

  /** Brings the record into line with what the nodes hold, or empties it if another leads. */
  void sweep() {
    if (!peers.isLeader()) {
      inOffice = false;
      claims.clear();
      aborted.clear();
      turns.all().forEach(turns::remove);
    } else if (!inOffice) {
      takeOffice();
    } else if (!metadata.isAlone()) {
      gather();
    }
  }

  private PeerMethod.Empty claim(long node, Request request) {
    requireOffice();
    Transaction transaction = request.transaction();
    Claim wanted = new Claim(node, transaction);
    Claim holder = claims.putIfAbsent(transaction.key(), wanted);
    boolean contested = holder != null;
    while (holder != null && !holder.equals(wanted) && dropIfGone(holder)) {
      holder = claims.putIfAbsent(transaction.key(), wanted);
    }
    // A load lets go of its label after it commits, so the log is read second.
    if (contested || metadata.snapshot().sequence() < request.sequence()) {
      metadata.sync();
    }
    Standing standing = metadata.standing(transaction.key()).orElse(null);
    if (standing != null && standing.holdsLabel()) {
      claims.remove(transaction.key(), wanted);
      throw standing.refuse(transaction, metadata.snapshot());
    }
    if (holder != null && !holder.equals(wanted)) {
      throw Standing.of(holder.transaction(), Standing.Phase.RUNNING)
          .refuse(transaction, metadata.snapshot());
    }
    aborted.remove(transaction.key());
    return PeerMethod.EMPTY;
  }

  private PeerMethod.Empty noteAbort(long node, Transaction transaction) {
    aborted.add(transaction.key());
    claims.remove(transaction.key(), new Claim(node, transaction));
    return PeerMethod.EMPTY;
  }

  /** A claim that is dropped unheard leaves its label UNKNOWN, since its load may yet commit. */
  private LabelState state(Transaction.Key label) {
    requireOffice();
    Claim holder = claims.get(label);
    if (holder != null && !dropIfGone(holder)) {
      return LabelState.PREPARE;
    }
    return aborted.contains(label) ? LabelState.ABORTED : LabelState.UNKNOWN;
  }

  private boolean awaitTurn(Turn turn) {
    requireOffice();
    Turn first = turns.await(turn, TURN_WAIT);
    if (first.equals(turn)) {
      return true;
    }
    if (!stillHolds(first.node(), first.ticket())) {
      turns.remove(first);
    }
    return false;
  }

  private boolean dropIfGone(Claim claim) {
    if (stillHolds(claim.node(), claim.transaction().id())) {
      return false;
    }
    claims.remove(claim.transaction().key(), claim);
    return true;
  }

  private boolean stillHolds(long node, long ticket) {
    return Peers.await(holdings(node)).tickets().contains(ticket);
  }

  private void requireOffice() {
    if (!peers.isLeader()) {
      inOffice = false;
      throw new SteleException(ErrorCode.UNAVAILABLE, "Node " + peers.self() + " does not lead.");
    }
    if (!inOffice) {
      takeOffice();
    }
  }

  /** Turns are adopted only now: later, one that had just ended would hold up the next. */
  private synchronized void takeOffice() {
    if (!inOffice) {
      gather().values().forEach(held -> held.turns().forEach(turns::adopt));
      inOffice = true;
    }
  }

  private Map<Long, Holdings> gather() {
    List<Claim> claimed = List.copyOf(claims.values());
    List<Turn> queued = turns.all();
    Map<Long, CompletableFuture<Holdings>> calls = new HashMap<>();
    metadata
        .snapshot()
        .cluster()
        .nodes()
        .forEach(node -> calls.put(node.id(), holdings(node.id())));
    Map<Long, Holdings> held = new HashMap<>();
    calls.forEach((node, call) -> held.put(node, call.join()));
    for (Claim claim : claimed) {
      Holdings holder = held.getOrDefault(claim.node(), Holdings.NONE);
      if (!holder.tickets().contains(claim.transaction().id())) {
        claims.remove(claim.transaction().key(), claim);
      }
    }
    for (Turn turn : queued) {
      if (!held.getOrDefault(turn.node(), Holdings.NONE).tickets().contains(turn.ticket())) {
        turns.remove(turn);
      }
    }
    held.forEach(
        (node, holder) ->
            holder.labels().forEach(each -> claims.putIfAbsent(each.key(), new Claim(node, each))));
    return held;
  }

  private CompletableFuture<Holdings> holdings(long node) {
    Duration timeout = peers.isAlive(node) ? LIVE_TIMEOUT : SILENT_TIMEOUT;
    return node == peers.self()
        ? CompletableFuture.completedFuture(
            peers.ask(node, Holdings.LIST, PeerMethod.EMPTY, timeout))
        : peers
            .call(node, Holdings.LIST, PeerMethod.EMPTY, timeout)
            .exceptionally(_ -> Holdings.NONE);
  }
}
