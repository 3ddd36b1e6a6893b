/**
 * Writes Trino's expressions as Stele's with the same values, and tells which of those no row can
 * make fail. Uses the table package.
 */
@NullMarked
package dev.stele.trino.pushdown.expression;

import org.jspecify.annotations.NullMarked;
