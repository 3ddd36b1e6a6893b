/**
 * Runs queries. A physical plan becomes a tree of operators that push batches to their parents,
 * with workers taking small pieces of each scan in turn. Uses the planner and the layers below it.
 */
@NullMarked
package dev.stele.engine.exec;

import org.jspecify.annotations.NullMarked;
