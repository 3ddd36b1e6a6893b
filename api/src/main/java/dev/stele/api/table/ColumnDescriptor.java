package dev.stele.api.table;

import dev.stele.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param id never reused within the table; stored data refers to it, not to the name
 * @param defaultValue what a load that omits the column stores; null if none was declared
 */
public record ColumnDescriptor(
    int id,
    String name,
    DataType type,
    boolean nullable,
    @Nullable ColumnDefault defaultValue,
    String comment) {}
