/**
 * Runs Stele as its users do, in child processes started by {@code bin/stele}. Uses no server
 * class, so the server's class path stays apart from the caller's.
 */
@NullMarked
package dev.stele.testing;

import org.jspecify.annotations.NullMarked;
