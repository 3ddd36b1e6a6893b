package dev.stele.engine.metadata;

import dev.stele.api.table.ViewDescriptor;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * A database at one moment.
 *
 * @param id never reused, so a database that is dropped and created again inherits no labels
 * @param tables by name, which is case-sensitive
 * @param drafts tables that are being filled before they get their names, and that nothing lists
 */
public record Database(
    long id,
    String name,
    PSortedMap<String, TableState> tables,
    PSortedMap<String, TableState> drafts,
    PSortedMap<String, ViewDescriptor> views) {
  /** A control character, so no name that a user chooses has it. */
  private static final String DRAFT_MARK = "\t";

  /** The node that fills a draft, and its epoch, which the draft's name records. */
  public record Author(long node, long epoch) {
    public static Author of(Node node) {
      return new Author(node.id(), node.epoch());
    }

    public static Author ofDraft(String name) {
      String[] words = name.substring(name.indexOf(DRAFT_MARK)).split(" ", -1);
      return new Author(Long.parseLong(words[1]), Long.parseLong(words[2]));
    }

    /** A name for a draft of this table, which no other draft has. */
    public String draftName(String table) {
      return table + DRAFT_MARK + "(draft " + node + " " + epoch + " " + UUID.randomUUID() + ")";
    }

    /** Whether the node has restarted or left since. */
    public boolean isGoneFrom(Cluster cluster) {
      return cluster.find(node).filter(member -> member.epoch() == epoch).isEmpty();
    }
  }

  static Database empty(long id, String name) {
    return new Database(id, name, TreePMap.empty(), TreePMap.empty(), TreePMap.empty());
  }

  /** A table or a draft. */
  Optional<TableState> find(String table) {
    return Optional.ofNullable((table.contains(DRAFT_MARK) ? drafts : tables).get(table));
  }

  Stream<TableState> tablesAndDrafts() {
    return Stream.concat(tables.values().stream(), drafts.values().stream());
  }

  Database with(TableState state) {
    String table = state.descriptor().name().table();
    return table.contains(DRAFT_MARK)
        ? new Database(id, name, tables, drafts.plus(table, state), views)
        : new Database(id, name, tables.plus(table, state), drafts, views);
  }

  Database with(ViewDescriptor view) {
    return new Database(id, name, tables, drafts, views.plus(view.name().table(), view));
  }

  /** Lacks the table, draft or view that has this name. */
  Database without(String table) {
    return new Database(id, name, tables.minus(table), drafts.minus(table), views.minus(table));
  }
}
