/**
 * Works out which values a predicate allows in each column, and from those which partitions,
 * buckets and blocks can be skipped. Uses the source and rewrite packages.
 */
@NullMarked
package dev.stele.engine.plan.prune;

import org.jspecify.annotations.NullMarked;
