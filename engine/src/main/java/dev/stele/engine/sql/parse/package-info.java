/**
 * SQL text: the dialect's lexical rules, scripts, and the syntax of queries and INSERT. Calcite
 * parses queries once their tokens are respelled in its dialect. Uses the function packages.
 */
@NullMarked
package dev.stele.engine.sql.parse;

import org.jspecify.annotations.NullMarked;
