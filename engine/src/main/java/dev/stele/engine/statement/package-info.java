/**
 * Runs statements, one class for each kind, and describes their results. Uses every layer of the
 * engine but sessions.
 */
@NullMarked
package dev.stele.engine.statement;

import org.jspecify.annotations.NullMarked;
