/**
 * Rewrites of logical plans that are always an improvement, and so need no costs. Uses the
 * expression and source packages.
 */
@NullMarked
package dev.stele.engine.plan.rewrite;

import org.jspecify.annotations.NullMarked;
