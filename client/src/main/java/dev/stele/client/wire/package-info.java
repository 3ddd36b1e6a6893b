/**
 * The messages, methods and errors that the client and the server exchange over gRPC. Not for
 * applications. Uses the arrow package.
 */
@NullMarked
package dev.stele.client.wire;

import org.jspecify.annotations.NullMarked;
