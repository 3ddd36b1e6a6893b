/**
 * Defines schemas, tables and views, and translates table properties both ways. Uses {@code table}.
 */
@NullMarked
package dev.stele.trino.define;

import org.jspecify.annotations.NullMarked;
