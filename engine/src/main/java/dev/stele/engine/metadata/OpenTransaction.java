package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.transaction.WriteMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that has begun and not ended.
 *
 * @param attempts those that have staged their rows; once it is pre-committed, those that count
 * @param renewals rises whenever its timeout starts anew
 */
public record OpenTransaction(
    Transaction transaction,
    Terms terms,
    List<Attempt> attempts,
    boolean precommitted,
    long renewals) {
  public OpenTransaction {
    attempts = List.copyOf(attempts);
  }

  /**
   * What was settled when it began.
   *
   * @param nonce tells a repeat of the request that began it from another with the same label
   * @param partitionIds the only partitions that rows may belong to; null for any
   */
  public record Terms(
      UserId user,
      long nonce,
      long timeoutSeconds,
      WriteMode mode,
      @Nullable List<Long> partitionIds,
      @Nullable Overwrite overwrite,
      @Nullable Long editedSnapshot,
      @Nullable Creation creation) {}

  /**
   * Says that the transaction's table is a draft, which takes this name at the commit.
   *
   * @param replaced what becomes of a table that has the name then; null to fail instead
   */
  public record Creation(String table, CatalogCommand.@Nullable Disposal replaced) {}

  /**
   * What one writer has staged.
   *
   * @param columnIds the columns whose staged values count
   * @param segments in the order of the input
   * @param deletions rows of the edited snapshot
   */
  public record Attempt(
      long id,
      List<Integer> columnIds,
      List<SegmentRef> segments,
      List<RowChange.Deletion> deletions) {}

  public long id() {
    return transaction.id();
  }

  public Standing standing() {
    return Standing.of(
        transaction, precommitted ? Standing.Phase.PRECOMMITTED : Standing.Phase.RUNNING);
  }

  public List<Long> attemptIds() {
    return attempts.stream().map(Attempt::id).toList();
  }

  public Stream<SegmentRef> segments() {
    return attempts.stream().flatMap(attempt -> attempt.segments().stream());
  }

  /** The attempts with these ids, in this order. Fails unless they can commit together. */
  public List<Attempt> choose(List<Long> ids) {
    if (precommitted && !ids.equals(attemptIds())) {
      throw standing().refuseStep();
    }
    Map<Long, Attempt> left = new HashMap<>();
    attempts.forEach(attempt -> left.put(attempt.id(), attempt));
    List<Attempt> chosen = new ArrayList<>();
    for (long id : ids) {
      Attempt attempt = left.remove(id);
      if (attempt == null) {
        throw invalid(
            attemptIds().contains(id)
                ? "was given attempt " + id + " twice"
                : "has no finished attempt " + id);
      }
      chosen.add(attempt);
    }
    if (terms.mode() != WriteMode.WHOLE_ROWS
        && chosen.stream().map(Attempt::columnIds).distinct().count() > 1) {
      throw invalid("writes only some columns, so its attempts must all have the same ones");
    }
    return chosen;
  }

  OpenTransaction staging(Attempt attempt) {
    if (precommitted) {
      throw standing().refuseStep();
    }
    List<Attempt> more = Stream.concat(attempts.stream(), Stream.of(attempt)).toList();
    return new OpenTransaction(transaction, terms, more, false, renewals);
  }

  OpenTransaction precommitting(List<Long> ids) {
    return new OpenTransaction(transaction, terms, choose(ids), true, renewals + 1);
  }

  OpenTransaction renewed() {
    return new OpenTransaction(transaction, terms, attempts, precommitted, renewals + 1);
  }

  private SteleException invalid(String fault) {
    return new SteleException(
        ErrorCode.INVALID_ARGUMENT,
        "Transaction %d %s. Nothing was committed.".formatted(id(), fault));
  }
}
