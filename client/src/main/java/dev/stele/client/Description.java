package dev.stele.client;

import dev.stele.api.type.DataType;
import dev.stele.client.arrow.Column;
import java.util.List;

/**
 * What a statement takes and gives.
 *
 * @param columns none if it gives a count
 */
public record Description(List<DataType> parameters, List<Column> columns) {}
