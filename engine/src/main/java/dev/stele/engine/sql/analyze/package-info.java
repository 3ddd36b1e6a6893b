/**
 * Turns a query or an INSERT into a plan. Calcite resolves names and lays out the operators, the
 * function registry settles every type, and subqueries become joins here. Uses the parse package.
 */
@NullMarked
package dev.stele.engine.sql.analyze;

import org.jspecify.annotations.NullMarked;
