/**
 * The copies of segments that one node keeps: where each is, the pack files that hold most of them,
 * and moving them between files. None of it changes the metadata. Uses {@code storage.file}.
 */
@NullMarked
package dev.stele.engine.storage.local;

import org.jspecify.annotations.NullMarked;
