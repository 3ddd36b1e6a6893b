/**
 * Writes rows. A statement is one Stele transaction, which the coordinator begins and commits, and
 * each page sink writes an attempt of it. Uses {@code define}, {@code table} and {@code settings}.
 */
@NullMarked
package dev.stele.trino.write;

import org.jspecify.annotations.NullMarked;
