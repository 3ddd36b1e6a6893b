/**
 * Measures a real Stele server beside DuckDB, on the same files and the same SQL, and checks every
 * answer. Reaches Stele only as its users do: through the JDBC driver and Stream Load.
 */
@NullMarked
package dev.stele.benchmarks;

import org.jspecify.annotations.NullMarked;
