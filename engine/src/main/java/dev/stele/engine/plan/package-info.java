/**
 * The optimizer: rewrites a logical plan, orders its joins and settles how each part runs. Uses the
 * expression and source packages.
 */
@NullMarked
package dev.stele.engine.plan;

import org.jspecify.annotations.NullMarked;
