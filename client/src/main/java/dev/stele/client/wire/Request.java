package dev.stele.client.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.TransactionHandle;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks on an exchange, a DoExchange call that stays open and carries one request at a
 * time. Any request but {@link Cancel} gets its {@link Reply}, or a {@link Reply.Failure}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Request.Execute.class),
  @JsonSubTypes.Type(Request.Write.class),
  @JsonSubTypes.Type(Request.Stage.class),
  @JsonSubTypes.Type(Request.ExecuteBeside.class),
  @JsonSubTypes.Type(Request.DescribeLoad.class),
  @JsonSubTypes.Type(Request.GetTarget.class),
  @JsonSubTypes.Type(Request.Describe.class),
  @JsonSubTypes.Type(Request.PlanScan.class),
  @JsonSubTypes.Type(Request.ReadScan.class),
  @JsonSubTypes.Type(Request.RenewScan.class),
  @JsonSubTypes.Type(Request.ReleaseScan.class),
  @JsonSubTypes.Type(Request.PinSnapshot.class),
  @JsonSubTypes.Type(Request.AtSnapshot.class),
  @JsonSubTypes.Type(Request.GetLabelState.class),
  @JsonSubTypes.Type(Request.GetLoadState.class),
  @JsonSubTypes.Type(Request.GetCount.class),
  @JsonSubTypes.Type(Request.Transact.class),
  @JsonSubTypes.Type(Request.Catalog.class),
  @JsonSubTypes.Type(Request.GetSession.class),
  @JsonSubTypes.Type(Request.SetSession.class),
  @JsonSubTypes.Type(Request.ListBackends.class),
  @JsonSubTypes.Type(Request.ListDatabases.class),
  @JsonSubTypes.Type(Request.ListTables.class),
  @JsonSubTypes.Type(Request.Cancel.class)
})
public sealed interface Request {
  /** Gets a {@link Reply.Count} or a {@link Reply.FirstRows}. */
  record Execute(String sql, List<Literal> parameters) implements Request {}

  /**
   * Runs an INSERT, UPDATE or DELETE for each row of parameters, and gets a {@link Reply.Counts}.
   *
   * @param database stands in for the session's current one
   * @param label is used unless the statement has its own
   */
  record Write(
      String sql, List<List<Literal>> parameterRows, @Nullable String database, String label)
      implements Request {}

  /** Runs an INSERT as an attempt of a transaction, and gets a {@link Reply.Staged}. */
  record Stage(
      TransactionHandle transaction,
      String sql,
      List<List<Literal>> parameterRows,
      @Nullable String database)
      implements Request {}

  /** As {@link Execute}, but refused if it would miss the rows that a transaction has waiting. */
  record ExecuteBeside(TransactionHandle transaction, String sql, List<Literal> parameters)
      implements Request {}

  /** Gets a {@link Reply.LoadShape} if a load can stand for the INSERT, or a {@link Reply.Done}. */
  record DescribeLoad(String sql) implements Request {}

  /** Gets the {@link Reply.Target} of a {@link Write} that has these fields. */
  record GetTarget(String sql, @Nullable String database, String label) implements Request {}

  /** Gets a {@link Reply.Described}. */
  record Describe(String sql) implements Request {}

  /** Gets a {@link Reply.Planned}. */
  record PlanScan(String sql, List<Literal> parameters) implements Request {}

  /**
   * Gets a ticket's rows: as {@link Reply.ScanRows} if it is for one tablet and has a position, and
   * otherwise as {@link Execute} does.
   *
   * @param position 0 for the start, or one that any server has given for this ticket
   */
  record ReadScan(String ticket, @Nullable Long position) implements Request {}

  /** Gets a {@link Reply.Done}. */
  record RenewScan(String ticket) implements Request {}

  /** Gets a {@link Reply.Done}. */
  record ReleaseScan(String ticket) implements Request {}

  /** Gets a {@link Reply.Pinned}, whose token is renewed and released as a ticket is. */
  record PinSnapshot() implements Request {}

  /** Gets the reply that the step names. */
  record AtSnapshot(String snapshot, SnapshotStep step) implements Request {}

  /** Gets the reply that the step names. */
  record Transact(TransactionStep step) implements Request {}

  /** Gets the reply that the step names. */
  record Catalog(CatalogStep step) implements Request {}

  /** Gets a {@link Reply.Label}. */
  record GetLabelState(String database, String label) implements Request {}

  /** Gets a {@link Reply.Label}, or LABEL_MISMATCH if the label committed in another table. */
  record GetLoadState(TableName table, String label) implements Request {}

  /** Gets a {@link Reply.Counts} with the count of the write that committed the label, if any. */
  record GetCount(String database, String label) implements Request {}

  /** Gets a {@link Reply.SessionState}. */
  record GetSession() implements Request {}

  /** Makes this session like one on another server. Gets a {@link Reply.Done}. */
  record SetSession(@Nullable String database, Map<String, String> settings) implements Request {}

  /** Gets a {@link Reply.Backends}. */
  record ListBackends() implements Request {}

  /** Gets a {@link Reply.Databases}. */
  record ListDatabases() implements Request {}

  /** Gets a {@link Reply.Tables}. */
  record ListTables(String database) implements Request {}

  /** Asks the server to stop the request before this one, whose reply says if it did. */
  record Cancel() implements Request {}
}
