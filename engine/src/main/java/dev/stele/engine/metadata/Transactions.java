package dev.stele.engine.metadata;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import java.time.Clock;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Begins, commits and aborts loads. Only a commit reaches the log: a running load holds its label
 * in memory, so a restart aborts it. The state machine checks the label again, and that check alone
 * makes it commit at most once. Thread-safe.
 */
public final class Transactions {
  private static final Pattern LABEL = Pattern.compile("[-_A-Za-z0-9:]{1,128}");
  private static final int RESERVED_IDS = 1_000_000;
  private static final int REMEMBERED_ABORTS = 100_000;

  private final Metadata metadata;
  private final Clock clock;
  private final Map<Transaction.Key, Transaction> running = new HashMap<>();

  /** Forgetting one is safe, since an UNKNOWN label is as free as an ABORTED one. */
  private final Set<Transaction.Key> aborted =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .maximumSize(REMEMBERED_ABORTS)
              .<Transaction.Key, Boolean>build()
              .asMap());

  private long nextId;
  private long idLimit;

  public Transactions(Metadata metadata, Clock clock) {
    this.metadata = metadata;
    this.clock = clock;
    reserveIds();
  }

  /**
   * Takes the label for a load into a table of the snapshot.
   *
   * @param label generated if null
   */
  public synchronized Transaction begin(
      Snapshot snapshot, TableName table, @Nullable String label) {
    long tableId = snapshot.table(table).descriptor().id();
    long databaseId = snapshot.database(table.database()).id();
    String name = label == null ? UUID.randomUUID().toString() : checked(label);
    if (nextId == idLimit) {
      reserveIds();
    }
    Transaction transaction = new Transaction(nextId++, name, databaseId, table, tableId);
    Transaction committed = metadata.labels().find(transaction.key(), clock.millis()).orElse(null);
    if (committed != null) {
      throw committed.refuse(transaction, LabelState.VISIBLE);
    }
    Transaction holder = running.putIfAbsent(transaction.key(), transaction);
    if (holder != null) {
      throw holder.refuse(transaction, LabelState.PREPARE);
    }
    aborted.remove(transaction.key());
    return transaction;
  }

  /** Commits synced segments. If this fails, the transaction still holds its label. */
  public void commit(Transaction transaction, RowChange change) {
    metadata.submit(DataCommand.ChangeRows.labelled(transaction, clock.millis(), change));
    synchronized (this) {
      running.remove(transaction.key(), transaction);
    }
  }

  /** Frees the label of a transaction that has not committed and never will. */
  public synchronized void abort(Transaction transaction) {
    if (running.remove(transaction.key(), transaction)) {
      aborted.add(transaction.key());
    }
  }

  public synchronized LabelState state(String database, String label) {
    Transaction.Key key = new Transaction.Key(metadata.snapshot().database(database).id(), label);
    if (metadata.labels().find(key, clock.millis()).isPresent()) {
      return LabelState.VISIBLE;
    }
    if (running.containsKey(key)) {
      return LabelState.PREPARE;
    }
    return aborted.contains(key) ? LabelState.ABORTED : LabelState.UNKNOWN;
  }

  private void reserveIds() {
    nextId = metadata.reserveTransactionIds(RESERVED_IDS);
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
