/**
 * Gives each distinct key a dense number, for joins, groups and DISTINCT alike. Keys of any types
 * are reduced to a few packed longs, so one table serves them all. Uses the vector package.
 */
@NullMarked
package dev.stele.engine.exec.hash;

import org.jspecify.annotations.NullMarked;
