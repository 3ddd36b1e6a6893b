package dev.stele.server.http;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.commit.Transactions;
import dev.stele.engine.metadata.Standing;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits or aborts a two-phase Stream Load, in words that Doris's connectors match. */
record SecondPhase(Request request, Transactions transactions, String database) {
  private static final Logger LOG = LoggerFactory.getLogger(SecondPhase.class);

  private record Reply(String status, String msg) {}

  void run() throws IOException {
    Reply reply;
    try {
      reply = new Reply("Success", finish());
    } catch (RuntimeException e) {
      SteleException failure = SteleException.from(e);
      if (failure.code() == ErrorCode.OUTCOME_UNKNOWN) {
        // No reply is true, and a client that loses its connection asks again.
        LOG.warn("The outcome of ending a transaction in {} is unknown", database, e);
        return;
      }
      if (failure.code() == ErrorCode.INTERNAL_ERROR) {
        LOG.error("Ending a transaction in {} failed", database, e);
      }
      reply = new Reply("Fail", "errCode = 2, detailMessage = " + failure.getMessage());
    }
    request.reply(200, reply);
  }

  private String finish() {
    String operation = request.header("txn_operation").orElse("").toLowerCase(Locale.ROOT);
    if (!operation.equals("commit") && !operation.equals("abort")) {
      throw invalid(
          "The header txn_operation is '" + operation + "', but must be commit or abort.");
    }
    Standing found = find();
    if (operation.equals("commit")) {
      transactions.commitPrepared(found);
    } else {
      transactions.abort(found);
    }
    return "transaction [%d] %s successfully.".formatted(found.transactionId(), operation);
  }

  /** The id comes first, since a label may have passed to another transaction. */
  private Standing find() {
    Optional<Long> id = request.options().number("txn_id", 0, Long.MAX_VALUE);
    if (id.isPresent()) {
      return transactions.find(database, id.get());
    }
    return transactions.find(
        database,
        request.header("label").orElseThrow(() -> invalid("Give the header txn_id or label.")));
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
