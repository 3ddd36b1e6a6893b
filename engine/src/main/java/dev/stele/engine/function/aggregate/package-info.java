/**
 * Aggregate functions, and the per-group running values they are computed from. Uses the vector
 * package; groups are dense numbers that the caller assigns.
 */
@NullMarked
package dev.stele.engine.function.aggregate;

import org.jspecify.annotations.NullMarked;
