/**
 * Moves filters, projections, limits, aggregates and joins into a handle's plan, where the result
 * is exactly Trino's and the cost is lower. Uses settings, table, read and its own expression
 * package.
 */
@NullMarked
package dev.stele.trino.pushdown;

import org.jspecify.annotations.NullMarked;
