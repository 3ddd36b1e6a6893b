package dev.stele.server.flight;

import dev.stele.api.table.LabelState;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.TransactionStep;
import dev.stele.engine.load.commit.Transactions;
import dev.stele.engine.session.Session;

/** Answers the transaction requests of Stele's own client. */
final class TransactionSteps {
  private TransactionSteps() {}

  static Reply take(TransactionStep step, Session session) {
    Transactions transactions = session.transactions();
    return switch (step) {
      case TransactionStep.Begin begin ->
          new Reply.Begun(transactions.begin(begin.table(), begin.options(), begin.nonce()));
      case TransactionStep.BeginCreation begin ->
          new Reply.Begun(
              session.beginCreation(begin.sql(), begin.replaces(), begin.options(), begin.nonce()));
      case TransactionStep.PreCommit preCommit -> {
        transactions.preCommit(preCommit.handle(), preCommit.attempts());
        yield new Reply.Label(LabelState.PRECOMMITTED);
      }
      case TransactionStep.Commit commit -> {
        transactions.commit(commit.handle(), commit.attempts());
        yield new Reply.Label(LabelState.VISIBLE);
      }
      case TransactionStep.Abort abort -> {
        transactions.abort(abort.handle());
        yield new Reply.Label(LabelState.ABORTED);
      }
      case TransactionStep.Renew renew -> new Reply.Label(transactions.renew(renew.handle()));
      case TransactionStep.GetState get -> new Reply.Label(transactions.state(get.handle()));
    };
  }
}
