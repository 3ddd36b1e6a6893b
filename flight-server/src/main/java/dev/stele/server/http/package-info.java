/**
 * The HTTP interface: the health check, and Doris's Stream Load with its label lookup. Uses the
 * engine through sessions, and no other protocol's package.
 */
@NullMarked
package dev.stele.server.http;

import org.jspecify.annotations.NullMarked;
