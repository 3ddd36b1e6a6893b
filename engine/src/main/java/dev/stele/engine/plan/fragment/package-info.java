/**
 * Cuts a physical plan into fragments that run where the tablets live, and puts a fragment in a
 * form that another node can run. Uses the physical plan's package.
 */
@NullMarked
package dev.stele.engine.plan.fragment;

import org.jspecify.annotations.NullMarked;
