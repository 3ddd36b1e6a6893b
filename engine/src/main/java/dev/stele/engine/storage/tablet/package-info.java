/**
 * Tables and tablets as lists of segments at a snapshot, their statistics, and the removal of files
 * that nothing refers to. Uses segments and metadata, and implements table sources.
 */
@NullMarked
package dev.stele.engine.storage.tablet;

import org.jspecify.annotations.NullMarked;
