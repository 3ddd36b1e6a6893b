/**
 * A Flight client for Stele that needs no JVM flag; start at {@link dev.stele.client.SteleClient}.
 * Uses the arrow and wire packages beneath it, and the api module.
 */
@NullMarked
package dev.stele.client;

import org.jspecify.annotations.NullMarked;
