package dev.stele.engine.metadata;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The transactions that the log records as begun, and not yet as ended. Immutable. */
public final class OpenTransactions {
  static final OpenTransactions EMPTY =
      new OpenTransactions(HashTreePMap.empty(), HashTreePMap.empty());

  private final PMap<Long, OpenTransaction> byId;
  private final PMap<Transaction.Key, OpenTransaction> byLabel;

  private OpenTransactions(
      PMap<Long, OpenTransaction> byId, PMap<Transaction.Key, OpenTransaction> byLabel) {
    this.byId = byId;
    this.byLabel = byLabel;
  }

  public Collection<OpenTransaction> all() {
    return byId.values();
  }

  public Optional<OpenTransaction> find(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The segments that they have staged, whose files must stay. */
  public Stream<SegmentRef> segments() {
    return all().stream().flatMap(OpenTransaction::segments);
  }

  public Optional<OpenTransaction> find(Transaction.Key label) {
    return Optional.ofNullable(byLabel.get(label));
  }

  /** Adds or replaces a transaction. */
  OpenTransactions with(OpenTransaction open) {
    return new OpenTransactions(
        byId.plus(open.id(), open), byLabel.plus(open.transaction().key(), open));
  }

  OpenTransactions without(Transaction open) {
    return new OpenTransactions(byId.minus(open.id()), byLabel.minus(open.key()));
  }
}
