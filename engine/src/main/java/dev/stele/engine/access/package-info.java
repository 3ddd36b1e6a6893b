/** Who may log in. Uses nothing else in the engine. */
@NullMarked
package dev.stele.engine.access;

import org.jspecify.annotations.NullMarked;
