package dev.stele.engine.metadata;

import org.pcollections.PSortedMap;

/**
 * A database at one moment.
 *
 * @param id never reused, so a database that is dropped and created again inherits no labels
 * @param tables by name, which is case-sensitive
 */
public record Database(long id, String name, PSortedMap<String, TableState> tables) {
  Database with(TableState table) {
    return new Database(id, name, tables.plus(table.descriptor().name().table(), table));
  }

  Database without(String table) {
    return new Database(id, name, tables.minus(table));
  }
}
