/**
 * The metadata log, on Apache Ratis, which elects leaders, stores entries and decides what is
 * committed. Uses only the engine's log and transport interfaces.
 */
@NullMarked
package dev.stele.server.raft;

import org.jspecify.annotations.NullMarked;
