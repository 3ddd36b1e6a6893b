/**
 * Bloom filters and inverted indexes: how each is built from a segment's column, laid out in pages
 * and searched. Uses encodings and text analysis; segments store and cache the pages.
 */
@NullMarked
package dev.stele.engine.storage.index;

import org.jspecify.annotations.NullMarked;
