/** The metadata log, on Apache Ratis. Uses only the engine's log interface. */
@NullMarked
package dev.stele.server.raft;

import org.jspecify.annotations.NullMarked;
