/**
 * Conversions between types, the one parser of values from text, and the number, calendar and text
 * primitives that they share with scalar functions. Uses only vectors.
 */
@NullMarked
package dev.stele.engine.function.cast;

import org.jspecify.annotations.NullMarked;
