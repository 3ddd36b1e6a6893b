/** Runs a node's periodic work. Uses nothing else in the engine. */
@NullMarked
package dev.stele.engine.storage.background;

import org.jspecify.annotations.NullMarked;
