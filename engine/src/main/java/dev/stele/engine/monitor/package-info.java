/**
 * What a node tells its operator: counts and times of its work, and logs that rotate. It is told of
 * finished work, and steers none.
 */
@NullMarked
package dev.stele.engine.monitor;

import org.jspecify.annotations.NullMarked;
