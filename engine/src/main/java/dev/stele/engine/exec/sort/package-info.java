/** ORDER BY, with or without a limit. Uses the schedule package. */
@NullMarked
package dev.stele.engine.exec.sort;

import org.jspecify.annotations.NullMarked;
