package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.statement.Result;
import dev.stele.server.flight.ScanTokens.ScanToken;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Results that wait, with their plans and snapshots, for the holders of their tickets. */
final class LeasedResults {
  static final Duration IDLE_TIME = Duration.ofMinutes(10);

  /** Once every part has been read, a result is kept only for a reader that tries again. */
  static final Duration RETRY_TIME = Duration.ofMinutes(1);

  private static final int MAX_RESULTS = 4096;

  private final ScanTokens tokens = new ScanTokens();
  private final Leases<Leased> leases;

  private record Leased(Result.Rows rows, Set<List<Long>> unreadParts) {}

  LeasedResults(InstantSource clock) {
    leases = new Leases<>(clock, IDLE_TIME, MAX_RESULTS, leased -> leased.rows().close());
  }

  /** Takes a result over, and returns a ticket for each tablet of it, or one for all of it. */
  List<String> lease(Result.Rows rows, String user) {
    List<Long> tablets = rows instanceof Result.QueryRows query ? query.localTablets() : List.of();
    long snapshot = rows instanceof Result.QueryRows query ? query.snapshot().sequence() : 0;
    List<List<Long>> parts =
        tablets.isEmpty() ? List.of(List.of()) : tablets.stream().map(List::of).toList();
    Set<List<Long>> unread = ConcurrentHashMap.newKeySet();
    unread.addAll(parts);
    String lease = add(new Leased(rows, unread));
    return parts.stream()
        .map(part -> tokens.sign(new ScanToken(user, lease, snapshot, part)))
        .toList();
  }

  /** Gives the reader the rows that the ticket stands for, and holds the lease meanwhile. */
  void read(String ticket, String user, Consumer<Result.Rows> reader) {
    ScanToken token = tokens.verify(ticket);
    if (!token.user().equals(user)) {
      throw new SteleException(ErrorCode.ACCESS_DENIED, "The ticket was issued to another user");
    }
    try (Leases<Leased>.Hold hold = hold(token)) {
      Leased leased = hold.value();
      reader.accept(
          leased.rows() instanceof Result.QueryRows query && !token.tablets().isEmpty()
              ? new OpenedRows(query.columns(), () -> query.open(token.tablets()))
              : leased.rows());
      leased.unreadParts().remove(token.tablets());
      if (leased.unreadParts().isEmpty()) {
        hold.expireAfter(RETRY_TIME);
      }
    }
  }

  void sweep() {
    leases.sweep();
  }

  private String add(Leased leased) {
    try {
      return leases.add(leased);
    } catch (RuntimeException e) {
      leased.rows().close();
      throw e;
    }
  }

  private Leases<Leased>.Hold hold(ScanToken token) {
    Leases<Leased>.Hold hold = leases.hold(token.lease());
    if (hold == null) {
      throw new SteleException(
          ErrorCode.INVALID_TICKET,
          "The ticket's lease on snapshot %d has expired. Run the query again."
              .formatted(token.snapshot()));
    }
    return hold;
  }
}
