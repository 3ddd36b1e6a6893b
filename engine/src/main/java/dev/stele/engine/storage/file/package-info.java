/**
 * The folder of write-once files that segments are stored in, behind an interface. Uses only the
 * figures that {@code cluster} reports of a disk.
 */
@NullMarked
package dev.stele.engine.storage.file;

import org.jspecify.annotations.NullMarked;
