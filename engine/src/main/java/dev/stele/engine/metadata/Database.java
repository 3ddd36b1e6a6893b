package dev.stele.engine.metadata;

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
    PSortedMap<String, TableState> drafts) {
  /** A control character, so no name that a user chooses has it. */
  private static final String DRAFT_MARK = "\t";

  static Database empty(long id, String name) {
    return new Database(id, name, TreePMap.empty(), TreePMap.empty());
  }

  /** A name for a draft of this table, which no other draft has. */
  public static String draftName(String table) {
    return table + DRAFT_MARK + "(draft " + UUID.randomUUID() + ")";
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
        ? new Database(id, name, tables, drafts.plus(table, state))
        : new Database(id, name, tables.plus(table, state), drafts);
  }

  Database without(String table) {
    return new Database(id, name, tables.minus(table), drafts.minus(table));
  }
}
