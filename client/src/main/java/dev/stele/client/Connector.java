package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightProtocol;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Logs one user in at any server, and closes all those connections at the end. Thread-safe. */
final class Connector implements AutoCloseable {
  private final String credentials;
  private final Duration timeout;
  private final Encryption encryption;
  private final Set<ServerConnection> connections = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Connector(String user, String password, Duration timeout, Encryption encryption) {
    this.encryption = encryption;
    byte[] secret = (user + ":" + password).getBytes(StandardCharsets.UTF_8);
    credentials = FlightProtocol.BASIC + Base64.getEncoder().encodeToString(secret);
    this.timeout = timeout;
  }

  /**
   * Logs in.
   *
   * @param replaceable whether another server could take over, so that a silent one is best given
   *     up in seconds
   */
  ServerConnection connect(InetSocketAddress address, boolean replaceable) {
    checkOpen();
    ServerConnection connection =
        new ServerConnection(address, encryption, replaceable, credentials, timeout);
    connections.removeIf(ServerConnection::isFinished);
    connections.add(connection);
    if (closed) {
      connection.close();
      throw closedFailure();
    }
    return connection;
  }

  boolean isClosed() {
    return closed;
  }

  void checkOpen() {
    if (closed) {
      throw closedFailure();
    }
  }

  @Override
  public void close() {
    closed = true;
    connections.forEach(ServerConnection::close);
  }

  static SteleException closedFailure() {
    return new SteleException(ErrorCode.UNAVAILABLE, "The connection is closed");
  }
}
