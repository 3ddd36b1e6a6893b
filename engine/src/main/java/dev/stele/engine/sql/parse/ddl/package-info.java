/**
 * Parses definitions and administrative statements, which is all but queries, INSERT and EXPLAIN,
 * into records. Uses the shared lexical rules.
 */
@NullMarked
package dev.stele.engine.sql.parse.ddl;

import org.jspecify.annotations.NullMarked;
