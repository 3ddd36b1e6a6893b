/**
 * What a connector is told of a plan at a snapshot: its parts and its size. Uses the expression
 * package.
 */
@NullMarked
package dev.stele.api.scan;

import org.jspecify.annotations.NullMarked;
