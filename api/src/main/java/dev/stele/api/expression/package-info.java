/** Typed scalar expressions, as every front end hands them to the engine. Uses the type package. */
@NullMarked
package dev.stele.api.expression;

import org.jspecify.annotations.NullMarked;
