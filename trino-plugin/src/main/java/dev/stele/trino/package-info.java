/**
 * The Trino connector's entry points, which only wire and delegate. Uses the packages beneath it.
 */
@NullMarked
package dev.stele.trino;

import org.jspecify.annotations.NullMarked;
