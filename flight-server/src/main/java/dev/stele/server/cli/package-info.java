/**
 * The commands of {@code bin/stele}. They print results on standard output and everything else on
 * standard error, and reach a database through the client or through an embedded engine.
 */
@NullMarked
package dev.stele.server.cli;

import org.jspecify.annotations.NullMarked;
