/**
 * Merge on write: reduces a load to one row for each key, and then combines each with the row that
 * the table has for that key. Uses storage, the aggregate functions and the load's writer.
 */
@NullMarked
package dev.stele.engine.load.merge;

import org.jspecify.annotations.NullMarked;
