/**
 * Estimates how many rows each part of a plan produces, from the statistics gathered at load. Uses
 * the source, rewrite and prune packages.
 */
@NullMarked
package dev.stele.engine.plan.stats;

import org.jspecify.annotations.NullMarked;
