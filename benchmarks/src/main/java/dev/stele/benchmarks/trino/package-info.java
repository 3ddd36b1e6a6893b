/**
 * Runs a real Trino server for the benchmark. It uses Trino only by reflection, so that this module
 * builds without it.
 */
@NullMarked
package dev.stele.benchmarks.trino;

import org.jspecify.annotations.NullMarked;
