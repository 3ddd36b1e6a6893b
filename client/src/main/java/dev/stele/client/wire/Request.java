package dev.stele.client.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.expression.Literal;
import java.util.List;

/**
 * What a client asks on an exchange, a DoExchange call that stays open and carries one request at a
 * time. Any request but {@link Cancel} gets its {@link Reply}, or a {@link Reply.Failure}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Request.Execute.class),
  @JsonSubTypes.Type(Request.ExecuteBatch.class),
  @JsonSubTypes.Type(Request.Describe.class),
  @JsonSubTypes.Type(Request.PlanScan.class),
  @JsonSubTypes.Type(Request.GetLabelState.class),
  @JsonSubTypes.Type(Request.GetSession.class),
  @JsonSubTypes.Type(Request.ListDatabases.class),
  @JsonSubTypes.Type(Request.ListTables.class),
  @JsonSubTypes.Type(Request.Cancel.class)
})
public sealed interface Request {
  /** Gets a {@link Reply.Count} or a {@link Reply.FirstRows}. */
  record Execute(String sql, List<Literal> parameters) implements Request {}

  /** Gets a {@link Reply.Counts}. */
  record ExecuteBatch(String sql, List<List<Literal>> parameterRows) implements Request {}

  /** Gets a {@link Reply.Described}. */
  record Describe(String sql) implements Request {}

  /** Gets a {@link Reply.Planned}. */
  record PlanScan(String sql, List<Literal> parameters) implements Request {}

  /** Gets a {@link Reply.Label}. */
  record GetLabelState(String database, String label) implements Request {}

  /** Gets a {@link Reply.SessionState}. */
  record GetSession() implements Request {}

  /** Gets a {@link Reply.Databases}. */
  record ListDatabases() implements Request {}

  /** Gets a {@link Reply.Tables}. */
  record ListTables(String database) implements Request {}

  /** Asks the server to stop the request before this one, whose reply says if it did. */
  record Cancel() implements Request {}
}
