package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.engine.access.Rights;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.Standing;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.sql.parse.ddl.StatementParser;
import dev.stele.engine.statement.definition.Names;
import dev.stele.engine.statement.definition.Occasion;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Begins transactions that create their tables. The rows go to a draft, which takes the table's
 * name in the log entry that commits them, and goes in the one that aborts them. Thread-safe.
 */
public final class TableFromWriters {
  private final Metadata metadata;
  private final Drafts drafts;
  private final Loader loader;
  private final Clock clock;

  TableFromWriters(Metadata metadata, Drafts drafts, Loader loader, Clock clock) {
    this.metadata = metadata;
    this.drafts = drafts;
    this.loader = loader;
    this.clock = clock;
  }

  /**
   * Begins one, unless a request with this label and nonce has done so already.
   *
   * @param replaces whether a table that has the name at the commit goes to the recycle bin
   */
  public TransactionHandle begin(
      SessionState session,
      Rights rights,
      String sql,
      boolean replaces,
      TransactionOptions options,
      long nonce) {
    if (!(StatementParser.parse(sql) instanceof Statement.CreateTable create)
        || create.ifNotExists()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT, "Expected CREATE TABLE with columns and no IF NOT EXISTS");
    }
    TableName name = session.resolve(create.name());
    rights.require(Privilege.CREATE, name);
    rights.require(replaces ? Privilege.DROP : Privilege.CREATE, name);
    rights.noteChange(session.audited(sql));
    Names.checked("table", name.table());
    Snapshot snapshot = metadata.snapshot();
    refuseRerun(snapshot, name, options.label());
    if (!replaces || snapshot.findTable(name).isEmpty()) {
      snapshot.requireFree(name);
    }
    Occasion occasion = new Occasion(clock);
    OpenTransaction.Creation creation =
        new OpenTransaction.Creation(name.table(), replaces ? occasion.disposal(false) : null);
    TableName draft = drafts.begin(name);
    try {
      new TableCreation(metadata, occasion).define(draft, create.table(), false);
      return loader
          .transactions(session.principal().id(), (_, _) -> {})
          .begin(draft, options, nonce, creation);
    } catch (SteleException e) {
      throw new SteleException(e.code(), e.getMessage().replace(draft.table(), name.table()), e);
    } finally {
      drafts.end(draft);
    }
  }

  /** Each draft is a new table, so the label alone would not tell a re-run from a misuse. */
  private void refuseRerun(Snapshot snapshot, TableName name, @Nullable String label) {
    TableState table = snapshot.findTable(name).orElse(null);
    if (label == null || table == null) {
      return;
    }
    Standing holder =
        metadata
            .standing(new Transaction.Key(snapshot.database(name.database()).id(), label))
            .orElse(null);
    if (holder != null && holder.holdsLabel() && holder.tableId() == table.descriptor().id()) {
      throw new LabelExistsException(label, holder.transactionId(), holder.state());
    }
  }
}
