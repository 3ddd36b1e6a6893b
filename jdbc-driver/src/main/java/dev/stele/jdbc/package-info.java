/**
 * The JDBC driver, which only translates to and from the client library. What JDBC demands and
 * Stele has no logic for is in the defaults package.
 */
@NullMarked
package dev.stele.jdbc;

import org.jspecify.annotations.NullMarked;
