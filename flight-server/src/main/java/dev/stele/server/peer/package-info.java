/**
 * Who a node is in its cluster, how it joins one, and the authenticated calls between nodes. Uses
 * only the engine's transport interface and its records of members.
 */
@NullMarked
package dev.stele.server.peer;

import org.jspecify.annotations.NullMarked;
