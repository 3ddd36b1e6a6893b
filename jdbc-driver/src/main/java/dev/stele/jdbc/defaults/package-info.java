/**
 * The parts of JDBC's interfaces that hold no logic: fixed facts, overloads, and refusals of what
 * Stele does not support. Uses nothing else.
 */
@NullMarked
package dev.stele.jdbc.defaults;

import org.jspecify.annotations.NullMarked;
