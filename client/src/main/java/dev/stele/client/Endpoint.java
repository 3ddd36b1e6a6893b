package dev.stele.client;

import dev.stele.client.arrow.Column;
import java.util.List;

/**
 * One part of a query's result. The parts all read the same snapshot, in any order and at the same
 * time, and through any connection of the same user to the cluster.
 *
 * @param ticket a signed scan token
 * @param locations the nodes that hold its rows, as {@code HOST:PORT} and the best first; none if
 *     the server that the client talks to is as good as any
 */
public record Endpoint(List<Column> columns, String ticket, List<String> locations) {
  public Endpoint {
    columns = List.copyOf(columns);
    locations = List.copyOf(locations);
  }
}
