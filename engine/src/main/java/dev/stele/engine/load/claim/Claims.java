package dev.stele.engine.load.claim;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.load.claim.Holdings.Turn;
import dev.stele.engine.metadata.DataCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.Standing;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.TransactionCommand;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The labels and the turns at tables that this node holds, and gets from the leader. Thread-safe.
 */
public final class Claims {
  public static final Duration SWEEP_INTERVAL = Duration.ofMillis(500);

  private static final Logger LOG = LoggerFactory.getLogger(Claims.class);
  private static final Pattern LABEL = Pattern.compile("[-_A-Za-z0-9:]{1,128}");
  private static final int RESERVED_IDS = 1_000_000;
  private static final int LEADER_ATTEMPTS = 20;
  private static final Duration LEADER_PAUSE = Duration.ofMillis(100);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Metadata metadata;
  private final Peers peers;
  private final Arbiter arbiter;
  private final Set<Long> tickets = ConcurrentHashMap.newKeySet();
  private final Set<Transaction> labels = ConcurrentHashMap.newKeySet();
  private final Set<Turn> turns = ConcurrentHashMap.newKeySet();
  private final Set<Transaction> doubts = ConcurrentHashMap.newKeySet();
  private long nextId;
  private long idLimit;

  private Claims(Metadata metadata, Peers peers) {
    this.metadata = metadata;
    this.peers = peers;
    this.arbiter = new Arbiter(metadata, peers);
  }

  /** Begins to answer other nodes, and makes the tables' commit locks exclude them. */
  public static Claims start(Metadata metadata, Peers peers) {
    Claims claims = new Claims(metadata, peers);
    claims.reserveIds();
    peers.serve(Holdings.LIST, (_, _) -> claims.holdings());
    claims.arbiter.serve();
    metadata.locks().extendTo(claims::awaitTurn);
    return claims;
  }

  /** An id for a transaction or an attempt, which no node has given or will give again. */
  public synchronized long newId() {
    if (nextId == idLimit) {
      reserveIds();
    }
    return nextId++;
  }

  /**
   * Takes the label for a load into a table of the snapshot, or fails if it is in use. The caller
   * ends the claim with {@link #release}, {@link #abort} or {@link #abandon}.
   *
   * @param label generated if null
   */
  public Transaction claim(Snapshot snapshot, TableName table, @Nullable String label) {
    long tableId = snapshot.table(table).descriptor().id();
    long databaseId = snapshot.database(table.database()).id();
    String name = label == null ? UUID.randomUUID().toString() : checked(label);
    Transaction transaction = new Transaction(newId(), name, databaseId, table, tableId);
    tickets.add(transaction.id());
    try {
      // Nobody contends for a generated label, so a distant leader may learn of it when it sweeps.
      if (label != null || peers.isLeader()) {
        var _ = askLeader(Arbiter.CLAIM, new Arbiter.Request(transaction, snapshot.sequence()));
      }
    } catch (RuntimeException | Error e) {
      release(transaction);
      throw e;
    }
    labels.add(transaction);
    return transaction;
  }

  /** Lets go of a label that the log now speaks for. */
  public void release(Transaction transaction) {
    labels.remove(transaction);
    tickets.remove(transaction.id());
    arbiter.release(transaction);
  }

  /** Frees the label of a load of which the log has taken nothing, and never will. */
  public void abort(Transaction transaction) {
    labels.remove(transaction);
    try {
      metadata.leader().ifPresent(node -> peers.ask(node, Arbiter.ABORTED, transaction, TIMEOUT));
    } catch (SteleException e) {
      LOG.debug("The leader will find the label {} free by itself", transaction.label(), e);
    } finally {
      release(transaction);
    }
  }

  /**
   * Gives up a transaction that the log may or may not have taken, or may yet take. Its label stays
   * held until a {@link #sweep} has settled it through the log.
   */
  public void abandon(Transaction transaction) {
    doubts.add(transaction);
  }

  /** The label's state at some moment during the call, if the metadata was synced just before. */
  public LabelState state(Transaction.Key label) {
    Optional<Standing> logged = metadata.standing(label);
    if (logged.filter(Standing::holdsLabel).isPresent()) {
      return logged.get().state();
    }
    LabelState claimed = askLeader(Arbiter.STATE, label);
    // A load lets go of its label after it commits, so the log is read again.
    metadata.sync();
    return metadata
        .standing(label)
        .filter(standing -> standing.holdsLabel() || claimed == LabelState.UNKNOWN)
        .map(Standing::state)
        .orElse(claimed);
  }

  /** Settles what was abandoned and, on the leader, frees what no node holds any more. */
  public void sweep() {
    arbiter.sweep();
    for (Transaction transaction : List.copyOf(doubts)) {
      try {
        metadata.submit(new TransactionCommand.Abandon(transaction));
      } catch (SteleException e) {
        if (e.code() != ErrorCode.TRANSACTION_COMMITTED
            && e.code() != ErrorCode.TRANSACTION_ABORTED) {
          LOG.debug("The outcome of transaction {} is still unknown", transaction.id(), e);
          return;
        }
      }
      doubts.remove(transaction);
      release(transaction);
    }
  }

  private Optional<Runnable> awaitTurn(long tableId, Duration patience) {
    if (metadata.isAlone()) {
      return Optional.of(() -> {});
    }
    long start = System.nanoTime();
    long ticket = ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0);
    Turn turn = new Turn(peers.self(), tableId, ticket);
    tickets.add(ticket);
    boolean taken = false;
    try {
      while (!askLeader(Arbiter.AWAIT_TURN, turn)) {
        if (System.nanoTime() - start > patience.toNanos()) {
          return Optional.empty();
        }
      }
      turns.add(turn);
      metadata.sync();
      taken = true;
      return Optional.of(() -> end(turn));
    } finally {
      if (!taken) {
        end(turn);
      }
    }
  }

  private void end(Turn turn) {
    turns.remove(turn);
    tickets.remove(turn.ticket());
    long leader = metadata.leader().orElse(peers.self());
    if (leader == peers.self()) {
      var _ = peers.ask(leader, Arbiter.END_TURN, turn, TIMEOUT);
    } else {
      var _ = peers.call(leader, Arbiter.END_TURN, turn, TIMEOUT);
    }
  }

  /** Repeats the call across a change of leader. Fails with UNAVAILABLE if there is none. */
  private <Q, R> R askLeader(PeerMethod<Q, R> method, Q request) {
    for (int attempt = 1; ; attempt++) {
      try {
        return peers.ask(metadata.leader().orElse(peers.self()), method, request, TIMEOUT);
      } catch (SteleException e) {
        if (e.code() != ErrorCode.UNAVAILABLE || attempt == LEADER_ATTEMPTS) {
          throw LabelExistsException.recognize(e);
        }
      }
      metadata.sync();
      LockSupport.parkNanos(attempt == 1 ? 0 : LEADER_PAUSE.toNanos());
    }
  }

  private Holdings holdings() {
    return new Holdings(Set.copyOf(tickets), List.copyOf(labels), List.copyOf(turns));
  }

  private synchronized void reserveIds() {
    nextId = metadata.call(new DataCommand.ReserveTransactionIds(RESERVED_IDS));
    idLimit = nextId + RESERVED_IDS;
  }

  private static String checked(String label) {
    if (!LABEL.matcher(label).matches()) {
      throw new SteleException(
          ErrorCode.INVALID_LABEL,
          "A label is 1 to 128 letters, digits, '-', '_' or ':', but this one is '" + label + "'");
    }
    return label;
  }
}
