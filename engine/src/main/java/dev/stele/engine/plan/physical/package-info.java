/**
 * Plans as the executor runs them: with tablets pruned, build sides and runtime filters chosen, and
 * the parts that can run bucket by bucket marked. Uses the other planner packages.
 */
@NullMarked
package dev.stele.engine.plan.physical;

import org.jspecify.annotations.NullMarked;
