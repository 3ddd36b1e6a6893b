/**
 * Arrow Flight SQL, and the exchange that Stele's own client uses, served on gRPC from the heap.
 * Uses the engine's sessions and the client's wire format.
 */
@NullMarked
package dev.stele.server.flight;

import org.jspecify.annotations.NullMarked;
