/**
 * Turns the syntax of CREATE TABLE and ALTER TABLE into checked descriptors, and descriptors back
 * into text. It reads metadata and changes none.
 */
@NullMarked
package dev.stele.engine.statement.definition;

import org.jspecify.annotations.NullMarked;
