/**
 * Binds the syntax tree of a query or an INSERT to a plan; the function registry settles every
 * type. Calcite's validator is not used: it resolves USING columns, ordinals and outer references
 * differently from Doris, some of them wrongly. It would also add a second type system, and more
 * time than a small query takes to run. Uses the parse and subquery packages.
 */
@NullMarked
package dev.stele.engine.sql.analyze;

import org.jspecify.annotations.NullMarked;
