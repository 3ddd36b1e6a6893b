/** Stele's tables, names, types, values and errors as Trino sees them. Uses settings. */
@NullMarked
package dev.stele.trino.table;

import org.jspecify.annotations.NullMarked;
