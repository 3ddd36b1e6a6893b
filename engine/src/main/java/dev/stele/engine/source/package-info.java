/**
 * What the planner and the executor need from a table, wherever it is stored. Uses the vector
 * package.
 */
@NullMarked
package dev.stele.engine.source;

import org.jspecify.annotations.NullMarked;
