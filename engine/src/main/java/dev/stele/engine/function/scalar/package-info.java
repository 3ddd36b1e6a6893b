/**
 * Scalar functions, a class per family: each function's typing rule and its kernel over vectors.
 * Uses casts and vectors.
 */
@NullMarked
package dev.stele.engine.function.scalar;

import org.jspecify.annotations.NullMarked;
