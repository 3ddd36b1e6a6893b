/**
 * The one path by which rows enter a table: it holds the label, converts and checks values, and
 * commits, at once or as part of a transaction. Uses the metadata, the claims, the casts, the load
 * writer and replication.
 */
@NullMarked
package dev.stele.engine.load.commit;

import org.jspecify.annotations.NullMarked;
