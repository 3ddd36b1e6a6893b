package dev.stele.client;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.Reply;
import java.util.List;

/** An atomic load, of which nothing is visible before {@link #commit}. */
public final class LoadStream extends RowStream {
  private final FlightCall call;

  LoadStream(FlightCall call, TableName table, String label, List<Column> columns) {
    super(call, List.of(table.database(), table.table(), label), label, columns);
    this.call = call;
  }

  /**
   * Makes every row durable and visible. After OUTCOME_UNKNOWN, the label's state tells whether it
   * did; after any other failure it did not.
   */
  public UpdateCount commit() {
    flush();
    try {
      return UpdateCount.of(end(Reply.Count.class));
    } catch (SteleException e) {
      throw call.failureOfWrite(e, "Ask for the state of label '" + label() + "'.");
    }
  }
}
