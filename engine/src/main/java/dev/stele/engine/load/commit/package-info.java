/**
 * The one path by which rows enter a table: it holds the label, converts and checks values, and
 * commits. Uses the metadata, the casts and the load writer.
 */
@NullMarked
package dev.stele.engine.load.commit;

import org.jspecify.annotations.NullMarked;
