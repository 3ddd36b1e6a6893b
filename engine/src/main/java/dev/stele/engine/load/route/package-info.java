/**
 * Takes a load's rows to their tablets, and buffers them until they are written as synced segments.
 * Uses storage, and commits nothing.
 */
@NullMarked
package dev.stele.engine.load.route;

import org.jspecify.annotations.NullMarked;
