/**
 * Rewrites a tablet's segments without changing its rows: merges small ones, drops dead rows,
 * builds missing indexes, repacks sparse files and moves cold data. Uses the rest of storage, and
 * commits through metadata.
 */
@NullMarked
package dev.stele.engine.storage.compaction;

import org.jspecify.annotations.NullMarked;
