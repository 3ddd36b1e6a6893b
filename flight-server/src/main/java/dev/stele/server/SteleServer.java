package dev.stele.server;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.server.flight.FlightService;
import dev.stele.server.http.HttpService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node. Its HTTP port opens last, so a node that is healthy is ready for any request. */
public final class SteleServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SteleServer.class);

  /** The last to start comes first, and is the first to stop. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  /**
   * Where a node keeps its data and listens.
   *
   * @param rootPassword may be empty only if the host is a loopback address
   */
  public record Options(DataFolders folders, String host, int portOffset, String rootPassword) {
    private static final int FLIGHT_PORT = 8070;
    private static final int HTTP_PORT = 8030;
    private static final int MAX_OFFSET = 65_535 - FLIGHT_PORT;

    public Options {
      if (portOffset <= -HTTP_PORT || portOffset > MAX_OFFSET) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "The port offset must be between %d and %d, but is %d."
                .formatted(1 - HTTP_PORT, MAX_OFFSET, portOffset));
      }
      if (rootPassword.isEmpty() && !isLoopback(host)) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "Other machines could reach "
                + host
                + ", so root needs a password first. Set STELE_PASSWORD, or use --password-file.");
      }
    }

    public int flightPort() {
      return FLIGHT_PORT + portOffset;
    }

    public int httpPort() {
      return HTTP_PORT + portOffset;
    }

    @Override
    public String toString() {
      String address = host.contains(":") ? "[" + host + "]" : host;
      return "jdbc:stele://%s:%d and http://%s:%d, with its data in %s"
          .formatted(address, flightPort(), address, httpPort(), folders.main().toAbsolutePath());
    }

    private static boolean isLoopback(String host) {
      try {
        return !host.isEmpty() && InetAddress.getByName(host).isLoopbackAddress();
      } catch (UnknownHostException e) {
        throw new SteleException(ErrorCode.INVALID_ARGUMENT, "Unknown host '" + host + "'.", e);
      }
    }
  }

  private interface Listener {
    AutoCloseable start(int port) throws IOException;
  }

  private SteleServer() {}

  /** Recovers the folder and opens the ports. After a failure, nothing is left running. */
  public static SteleServer start(Options options) {
    SteleServer server = new SteleServer();
    try {
      String host = options.host();
      Engine engine = LocalEngine.open(options.folders(), options.rootPassword());
      server.parts.push(engine);
      server.listen(host, options.flightPort(), port -> FlightService.start(engine, host, port));
      server.listen(
          host,
          options.httpPort(),
          port -> HttpService.start(engine, host, port, LocalEngine.threads()));
      server.parts.push(
          PlannerWarmUp.start(() -> engine.login(LocalEngine.ROOT_USER, options.rootPassword())));
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /** Stops listening, ends the work in progress, and closes the data folder. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.error("A part of the server did not stop cleanly", e);
      }
    }
  }

  private void listen(String host, int port, Listener listener) {
    try {
      parts.push(listener.start(port));
    } catch (IOException e) {
      Throwable reason = e.getCause() == null ? e : e.getCause();
      throw new SteleException(
          ErrorCode.IO_ERROR,
          "Cannot listen on %s:%d: %s. Choose other ports with --port-offset."
              .formatted(host, port, reason.getMessage()),
          e);
    }
  }
}
