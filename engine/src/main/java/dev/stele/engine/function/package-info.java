/**
 * The registry of scalar functions, which is the one authority on the types of expressions. Uses
 * the function families and casts below it.
 */
@NullMarked
package dev.stele.engine.function;

import org.jspecify.annotations.NullMarked;
