/**
 * Checks plans that come from outside, before the optimizer trusts them. Uses the functions and the
 * table sources.
 */
@NullMarked
package dev.stele.engine.plan.check;

import org.jspecify.annotations.NullMarked;
