package dev.stele.engine.statement;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Database;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.statement.definition.Occasion;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables that CREATE TABLE ... AS fills before they get their names. A draft's name says which
 * node fills it, and in which of its epochs, so no node takes another's running work for a
 * leftover. Thread-safe.
 */
public final class Drafts {
  private static final Logger LOG = LoggerFactory.getLogger(Drafts.class);

  private final Metadata metadata;
  private final Peers peers;
  private final Clock clock;
  private final Database.Author self;
  private final Set<TableName> running = ConcurrentHashMap.newKeySet();

  /** Call it once the node has begun its epoch. */
  public Drafts(Metadata metadata, Peers peers, Clock clock) {
    this.metadata = metadata;
    this.peers = peers;
    this.clock = clock;
    this.self = Database.Author.of(metadata.snapshot().cluster().node(peers.self()));
  }

  /**
   * Drops this node's drafts that no statement is filling and, on the leader, those of nodes that
   * have restarted or left.
   */
  public void dropAbandoned() {
    Snapshot snapshot = metadata.snapshot();
    for (Database database : snapshot.databases().values()) {
      for (TableState table : database.drafts().values()) {
        TableName draft = table.descriptor().name();
        Database.Author author = Database.Author.ofDraft(draft.table());
        boolean abandoned =
            author.node() == self.node()
                ? !running.contains(draft)
                : peers.isLeader() && author.isGoneFrom(snapshot.cluster());
        if (abandoned && !isFilledByTransaction(draft)) {
          drop(draft);
        }
      }
    }
  }

  /** A name for a new draft of this table, which is kept until {@link #end}. */
  TableName begin(TableName table) {
    TableName draft = TableName.internal(table.database(), self.draftName(table.table()));
    running.add(draft);
    return draft;
  }

  /** Drops the draft unless it has been given its name, or to a transaction. It never fails. */
  void end(TableName draft) {
    running.remove(draft);
    if (metadata.snapshot().findTable(draft).isPresent() && !isFilledByTransaction(draft)) {
      drop(draft);
    }
  }

  /** Such a draft outlives its author, and ends with the transaction. */
  private boolean isFilledByTransaction(TableName draft) {
    return metadata.snapshot().transactions().all().stream()
        .anyMatch(open -> open.transaction().table().equals(draft));
  }

  private void drop(TableName draft) {
    try {
      metadata.submit(
          new CatalogCommand.DropTable(draft, true, new Occasion(clock).disposal(true)));
    } catch (SteleException e) {
      LOG.warn("The unfinished table {} will be dropped later: {}", draft, e.getMessage());
    }
  }
}
