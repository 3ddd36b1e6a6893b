package dev.stele.client.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import java.util.List;

/**
 * What a {@link Request.Transact} asks for. Each may be repeated on any node, and each but the
 * beginnings gets a {@link Reply.Label} with the state that it led to.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(TransactionStep.Begin.class),
  @JsonSubTypes.Type(TransactionStep.BeginCreation.class),
  @JsonSubTypes.Type(TransactionStep.PreCommit.class),
  @JsonSubTypes.Type(TransactionStep.Commit.class),
  @JsonSubTypes.Type(TransactionStep.Abort.class),
  @JsonSubTypes.Type(TransactionStep.Renew.class),
  @JsonSubTypes.Type(TransactionStep.GetState.class)
})
public sealed interface TransactionStep {
  /** The third part of a DoPut's path that has a transaction's id as its fourth. */
  String PATH_MARK = "transaction";

  /**
   * Gets a {@link Reply.Begun}.
   *
   * @param nonce tells a repeat of this request from another that wants the same label
   */
  record Begin(TableName table, TransactionOptions options, long nonce)
      implements TransactionStep {}

  /** Like {@link Begin}, for the table that a CREATE TABLE statement defines. */
  record BeginCreation(String sql, boolean replaces, TransactionOptions options, long nonce)
      implements TransactionStep {}

  /** Fixes the attempts that count. */
  record PreCommit(TransactionHandle handle, List<AttemptToken> attempts)
      implements TransactionStep {}

  /** Makes these attempts visible. */
  record Commit(TransactionHandle handle, List<AttemptToken> attempts) implements TransactionStep {}

  /** Drops every attempt. */
  record Abort(TransactionHandle handle) implements TransactionStep {}

  /** Starts the timeout anew. */
  record Renew(TransactionHandle handle) implements TransactionStep {}

  /** Changes nothing. */
  record GetState(TransactionHandle handle) implements TransactionStep {}
}
