package dev.stele.client;

import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.TransactionStep;
import java.util.List;

/**
 * One writer's try at its part of a transaction. Its rows count only if the commit is given its
 * token, so after any failure it is safe to write the same rows in another attempt.
 */
public final class AttemptStream extends RowStream {
  AttemptStream(FlightCall call, TransactionHandle handle, List<Column> columns) {
    super(
        call,
        List.of(
            handle.database(),
            handle.table(),
            TransactionStep.PATH_MARK,
            Long.toString(handle.id())),
        handle.label(),
        columns);
  }

  /** Makes every row durable, though not visible. */
  public AttemptToken finish() {
    flush();
    return end(AttemptToken.class);
  }
}
