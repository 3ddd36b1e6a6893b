/**
 * Segments: immutable rows in key order, with checksums, zone maps and a key index, and the cache
 * of their decoded pages. Uses encodings and files, and implements splits.
 */
@NullMarked
package dev.stele.engine.storage.segment;

import org.jspecify.annotations.NullMarked;
