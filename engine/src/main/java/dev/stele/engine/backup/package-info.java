/**
 * Keeps snapshots of databases in a folder outside the cluster, and reads their rows back. It uses
 * the metadata and the storage, and knows nothing of statements.
 */
@NullMarked
package dev.stele.engine.backup;

import org.jspecify.annotations.NullMarked;
