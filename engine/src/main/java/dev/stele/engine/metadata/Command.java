package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import java.util.List;

/**
 * A change to the metadata. The log stores commands as JSON, so the names of these records and of
 * their components are part of the stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Command.CreateDatabase.class),
  @JsonSubTypes.Type(Command.DropDatabase.class),
  @JsonSubTypes.Type(Command.CreateTable.class),
  @JsonSubTypes.Type(Command.DropTable.class),
  @JsonSubTypes.Type(Command.AddPartition.class),
  @JsonSubTypes.Type(Command.DropPartition.class),
  @JsonSubTypes.Type(Command.ReserveTransactionIds.class),
  @JsonSubTypes.Type(Command.CommitLoad.class)
})
public sealed interface Command {
  /** Adds an empty database. */
  record CreateDatabase(String name, boolean ifNotExists) implements Command {}

  /** Removes a database and its tables. */
  record DropDatabase(String name, boolean ifExists) implements Command {}

  /**
   * Adds an empty table.
   *
   * @param definition its id and its partitions are ignored
   */
  record CreateTable(TableDescriptor definition, List<NewPartition> partitions, boolean ifNotExists)
      implements Command {}

  /** Removes a table. */
  record DropTable(TableName name, boolean ifExists) implements Command {}

  /** Adds an empty partition to the table that has this name and id. */
  record AddPartition(TableName table, long tableId, NewPartition partition, boolean ifNotExists)
      implements Command {}

  /** Removes a partition and its rows. */
  record DropPartition(TableName table, String partition, boolean ifExists) implements Command {}

  /** Sets ids aside, so that loads can begin without writing to the log. Replies with the first. */
  record ReserveTransactionIds(int count) implements Command {}

  /**
   * Makes a load's segments visible and records its label.
   *
   * @param timeMillis when the load asked to commit
   */
  record CommitLoad(Transaction transaction, long timeMillis, List<SegmentRef> segments)
      implements Command {}
}
