package dev.stele.engine.sql.analyze;

import dev.stele.api.type.DataType;

/** A column of a query's result. Names may repeat. */
public record ResultColumn(String name, DataType type, boolean nullable) {}
