/**
 * What running loads hold in the leader's memory: their labels, and their turns at a table. It
 * gives good answers and spares conflicts, and nothing's safety rests on it. Uses the metadata and
 * the cluster.
 */
@NullMarked
package dev.stele.engine.load.claim;

import org.jspecify.annotations.NullMarked;
