package dev.stele.client;

import dev.stele.api.expression.Literal;
import java.util.List;

/** Runs statements: a client, where each commits by itself, or a transaction of one. */
public sealed interface StatementSender permits SteleClient, InsertTransaction {
  StatementResult execute(String sql, List<Literal> parameters, Cancellation cancellation);

  /** Runs a write once for each row, and counts each run. The runs of an INSERT are atomic. */
  List<UpdateCount> executeBatch(ParameterBatch batch, Cancellation cancellation);
}
