/**
 * Segments: immutable rows in key order, with checksums, zone maps and indexes, and the cache of
 * their decoded pages. Uses encodings, index formats and files, and implements splits.
 */
@NullMarked
package dev.stele.engine.storage.segment;

import org.jspecify.annotations.NullMarked;
