/**
 * Keeps segments on several backends: copies them to a quorum before their commit, reads them from
 * other nodes, and repairs what is missing, damaged or surplus. Uses {@code storage}, {@code
 * cluster} and {@code metadata}.
 */
@NullMarked
package dev.stele.engine.replication;

import org.jspecify.annotations.NullMarked;
