/**
 * The hash join, for every kind of join; one with no keys compares every pair of rows. Uses the
 * schedule, hash and scan packages.
 */
@NullMarked
package dev.stele.engine.exec.join;

import org.jspecify.annotations.NullMarked;
