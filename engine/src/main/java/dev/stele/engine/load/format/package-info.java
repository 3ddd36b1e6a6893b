/**
 * Reads CSV into batches of text, in parallel and in bounded memory. It finds fields and nothing
 * more: the load that takes the batches converts their values. Uses {@code vector} and {@code
 * function.cast}.
 */
@NullMarked
package dev.stele.engine.load.format;

import org.jspecify.annotations.NullMarked;
