package dev.stele.engine.metadata;

/**
 * Where a node listens.
 *
 * @param peerPort takes the calls of other nodes, Raft's among them
 */
public record NodeAddress(String host, int flightPort, int httpPort, int peerPort) {
  /** That of an engine which opens no port. */
  public static final NodeAddress EMBEDDED = new NodeAddress("localhost", 0, 0, 0);

  /** The host and the Flight port, as clients and {@code --join} take them. */
  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + flightPort;
  }
}
