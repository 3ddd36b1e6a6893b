/**
 * Splits text into words and matches queries against them, for the MATCH functions and the inverted
 * indexes alike. Uses Lucene's tokenizers, and vectors.
 */
@NullMarked
package dev.stele.engine.function.text;

import org.jspecify.annotations.NullMarked;
