/**
 * The folder of write-once files that segments are stored in, behind an interface. Uses nothing
 * else in the engine.
 */
@NullMarked
package dev.stele.engine.storage.file;

import org.jspecify.annotations.NullMarked;
