/**
 * Answers a query on a table's whole key without planning it, on the caller's own thread. Uses the
 * analyzer once for each shape of query, and then only the table's splits.
 */
@NullMarked
package dev.stele.engine.statement.lookup;

import org.jspecify.annotations.NullMarked;
