package dev.stele.client.arrow;

import dev.stele.api.type.DataType;

/** A column of a result or of a load. */
public record Column(String name, DataType type, boolean nullable) {}
