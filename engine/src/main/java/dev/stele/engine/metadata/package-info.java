/**
 * Databases, tables, the segments of each tablet, and load labels: a deterministic state machine
 * over a log, read through immutable snapshots. Uses nothing else in the engine.
 */
@NullMarked
package dev.stele.engine.metadata;

import org.jspecify.annotations.NullMarked;
