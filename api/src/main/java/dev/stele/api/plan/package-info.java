/**
 * Logical query plans. SQL and every connector describe a query this way, so they share one
 * optimizer. Uses the expression and table packages.
 */
@NullMarked
package dev.stele.api.plan;

import org.jspecify.annotations.NullMarked;
