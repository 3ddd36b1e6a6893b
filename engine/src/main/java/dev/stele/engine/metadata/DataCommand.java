package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;

/** A change to what tables hold. */
@JsonSubTypes({
  @JsonSubTypes.Type(DataCommand.ReserveTransactionIds.class),
  @JsonSubTypes.Type(DataCommand.ChangeRows.class)
})
public sealed interface DataCommand extends Command {
  /** Sets ids aside, so that loads can begin without writing to the log. Replies with the first. */
  record ReserveTransactionIds(int count) implements DataCommand {}

  /**
   * Changes the segments of the table that has this name and id, all at once.
   *
   * @param receipts for those added segments that the metadata does not have yet
   */
  record ChangeRows(
      TableName table, long tableId, RowChange change, Receipts receipts, Origin origin)
      implements DataCommand {
    /** A change that no load makes, such as a compaction. */
    public static ChangeRows of(TableDescriptor table, RowChange change, Receipts receipts) {
      return new ChangeRows(table.name(), table.id(), change, receipts, new Origin.Upkeep());
    }
  }
}
