package dev.stele.client;

import dev.stele.client.arrow.Column;
import java.util.List;

/**
 * One part of a query's result. The parts all read the same snapshot, in any order and at the same
 * time, and through any connection of the same user.
 *
 * @param ticket a signed scan token
 */
public record Endpoint(List<Column> columns, String ticket) {}
