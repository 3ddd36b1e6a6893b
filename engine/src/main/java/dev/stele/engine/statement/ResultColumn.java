package dev.stele.engine.statement;

import dev.stele.api.type.DataType;

/** A column of a statement's result. */
public record ResultColumn(String name, DataType type, boolean nullable) {}
