package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;

import dev.stele.api.expression.Literal;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Answers SHOW TRANSACTION. */
final class TransactionListing {
  private TransactionListing() {}

  /** The open transactions of a database, by id. */
  static Listing of(Snapshot snapshot, String database) {
    long databaseId = snapshot.database(database).id();
    return Listing.of(
        List.of(
            number("TransactionId"),
            text("Label"),
            text("Table"),
            text("TransactionStatus"),
            text("User"),
            number("TimeoutMs"),
            number("Attempts"),
            number("StagedRows")),
        snapshot.transactions().all().stream()
            .filter(open -> open.transaction().databaseId() == databaseId)
            .sorted(Comparator.comparingLong(OpenTransaction::id))
            .map(TransactionListing::row));
  }

  private static List<Literal> row(OpenTransaction open) {
    return List.of(
        Literal.of(open.id()),
        Literal.of(open.transaction().label()),
        Literal.of(open.transaction().table().table()),
        Literal.of(open.standing().state().name()),
        Literal.of(open.terms().user().name()),
        Literal.of(TimeUnit.SECONDS.toMillis(open.terms().timeoutSeconds())),
        Literal.of((long) open.attempts().size()),
        Literal.of(open.segments().mapToLong(SegmentRef::rowCount).sum()));
  }
}
