/**
 * Turns subqueries, correlated or not, into joins. A subquery arrives as a plan that may use
 * variables it does not define. Uses the function and expression packages.
 */
@NullMarked
package dev.stele.engine.sql.subquery;

import org.jspecify.annotations.NullMarked;
