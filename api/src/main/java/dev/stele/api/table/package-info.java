/**
 * Descriptions of tables, and the two rules that place a row: the partition lookup and the bucket
 * hash. Uses the type and expression packages.
 */
@NullMarked
package dev.stele.api.table;

import org.jspecify.annotations.NullMarked;
