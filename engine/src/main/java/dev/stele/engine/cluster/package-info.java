/**
 * Calls between the nodes of a cluster, and what each knows of the others from heartbeats. Uses
 * {@code metadata}. The network itself comes from outside, as a {@link
 * dev.stele.engine.cluster.Transport}.
 */
@NullMarked
package dev.stele.engine.cluster;

import org.jspecify.annotations.NullMarked;
