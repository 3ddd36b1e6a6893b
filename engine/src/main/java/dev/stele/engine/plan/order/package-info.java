/**
 * Chooses the order of joins and the side that each builds its table from, by a cost model that
 * knows about runtime filters. Uses the stats and rewrite packages.
 */
@NullMarked
package dev.stele.engine.plan.order;

import org.jspecify.annotations.NullMarked;
