/**
 * Runs the fragments of a query on the nodes that hold its tablets, and moves a failed node's work
 * to another. {@link dev.stele.engine.exec.exchange.Exchange} is the coordinator's end, and {@link
 * dev.stele.engine.exec.exchange.FragmentHost} the backend's. Uses the cluster's calls, and the
 * scan and schedule packages.
 */
@NullMarked
package dev.stele.engine.exec.exchange;

import org.jspecify.annotations.NullMarked;
