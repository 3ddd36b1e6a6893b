/**
 * Tables, data and queries derived from the Transaction Processing Performance Council's TPC-H.
 * Knows no database.
 */
@NullMarked
package dev.stele.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
