/**
 * Rewrites a tablet's segments without changing its rows: merges small ones, drops dead rows and
 * builds missing indexes, each tablet on one node. Uses the rest of storage, and commits through
 * metadata.
 */
@NullMarked
package dev.stele.engine.storage.compaction;

import org.jspecify.annotations.NullMarked;
