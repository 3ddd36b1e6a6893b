/**
 * Turns one block of one column into bytes and back. Each encoding is a class that specifies its
 * layout. Uses only vectors, and knows nothing of files.
 */
@NullMarked
package dev.stele.engine.storage.encoding;

import org.jspecify.annotations.NullMarked;
