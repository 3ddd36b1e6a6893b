/**
 * Reads tables: skips what predicates and runtime filters rule out, and filters the rest. Uses the
 * schedule and hash packages.
 */
@NullMarked
package dev.stele.engine.exec.scan;

import org.jspecify.annotations.NullMarked;
