package dev.stele.engine.source;

/**
 * What is known about a column of a whole table.
 *
 * @param distinctCount an estimate of the distinct values other than NULL
 */
public record ColumnStatistics(ZoneMap range, long nullCount, long distinctCount) {}
