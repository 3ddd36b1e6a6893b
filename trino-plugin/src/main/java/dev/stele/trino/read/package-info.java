/** Turns a table handle into splits, and a split into pages. Uses settings and table. */
@NullMarked
package dev.stele.trino.read;

import org.jspecify.annotations.NullMarked;
