/**
 * Compiles typed expressions into evaluators, filters and projectors over batches. Uses the
 * function packages and vectors.
 */
@NullMarked
package dev.stele.engine.expression;

import org.jspecify.annotations.NullMarked;
