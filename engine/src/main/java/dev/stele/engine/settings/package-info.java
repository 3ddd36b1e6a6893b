/** Settings that users change with SET, and their defaults. Uses nothing else in the engine. */
@NullMarked
package dev.stele.engine.settings;

import org.jspecify.annotations.NullMarked;
