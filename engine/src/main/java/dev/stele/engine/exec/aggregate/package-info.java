/** Grouped and global aggregation. Uses the schedule and hash packages. */
@NullMarked
package dev.stele.engine.exec.aggregate;

import org.jspecify.annotations.NullMarked;
