package dev.stele.server;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.NodeAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's ports, which all follow from one offset. */
public final class Ports {
  private static final int FLIGHT = 8070;
  private static final int HTTP = 8030;
  private static final int PEER = 9010;
  private static final int MYSQL = 9030;
  private static final int MIN_OFFSET = 1 - HTTP;
  private static final int MAX_OFFSET = 65_535 - MYSQL;
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([^\\]]+)]|([^:/,\\s]+))(?::(\\d{1,5}))?");

  private Ports() {}

  public static NodeAddress at(String host, int offset) {
    if (offset < MIN_OFFSET || offset > MAX_OFFSET) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "The port offset must be between %d and %d, but is %d."
              .formatted(MIN_OFFSET, MAX_OFFSET, offset));
    }
    return new NodeAddress(host, FLIGHT + offset, HTTP + offset, PEER + offset);
  }

  public static int mySqlOf(NodeAddress address) {
    return address.flightPort() - FLIGHT + MYSQL;
  }

  /** The node at {@code HOST[:FLIGHT_PORT]}. */
  public static NodeAddress parse(String text) {
    Matcher parts = ADDRESS.matcher(text);
    if (parts.matches()) {
      int offset = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)) - FLIGHT;
      if (offset >= MIN_OFFSET && offset <= MAX_OFFSET) {
        return at(parts.group(1) == null ? parts.group(2) : parts.group(1), offset);
      }
    }
    throw new SteleException(
        ErrorCode.INVALID_ARGUMENT,
        "Expected one node's HOST:FLIGHT_PORT, such as 10.0.0.1:8070, but found '" + text + "'.");
  }
}
