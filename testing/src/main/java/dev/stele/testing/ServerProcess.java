package dev.stele.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A real server in a child process, on free loopback ports. The process ends with {@link #close},
 * or else with this JVM, however that ends. One thread controls it; any may ask for its addresses.
 */
public final class ServerProcess implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  private static final int FLIGHT_PORT = 8070;
  private static final int HTTP_PORT = 8030;
  private static final int PEER_PORT = 9010;
  private static final int MYSQL_PORT = 9030;
  private static final String READY = "Stele is ready";
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Path scratch;
  private final Path dataFolder;
  private final List<String> javaOptions;
  private final Map<String, String> environment;
  private List<String> serverOptions;
  private volatile int portOffset = freePortOffset();
  private Child child;

  private record Child(Process server, Process watchdog) {}

  private ServerProcess(
      Path scratch,
      Path dataFolder,
      List<String> javaOptions,
      List<String> serverOptions,
      Map<String, String> environment) {
    this.scratch = scratch;
    this.dataFolder = dataFolder;
    this.javaOptions = List.copyOf(javaOptions);
    this.serverOptions = List.copyOf(serverOptions);
    this.environment = Map.copyOf(environment);
    this.child = spawn();
  }

  /** Starts a small server on a temporary folder, which {@link #close} deletes. */
  public static ServerProcess start() {
    Path scratch = Folders.temporary();
    List<String> small = List.of("--memory", "1g");
    return new ServerProcess(
            scratch, scratch.resolve("data"), Launcher.QUICK_START, small, Map.of())
        .healthyOrClosed();
  }

  /** Starts a server on a folder that outlives it, with more options for its JVM and for itself. */
  public static ServerProcess start(
      Path dataFolder, List<String> javaOptions, List<String> serverOptions) {
    return start(dataFolder, javaOptions, serverOptions, Map.of());
  }

  /** Starts a server as above, with more environment variables. */
  public static ServerProcess start(
      Path dataFolder,
      List<String> javaOptions,
      List<String> serverOptions,
      Map<String, String> environment) {
    return new ServerProcess(
            Folders.temporary(), dataFolder, javaOptions, serverOptions, environment)
        .healthyOrClosed();
  }

  public int flightPort() {
    return FLIGHT_PORT + portOffset;
  }

  public int httpPort() {
    return HTTP_PORT + portOffset;
  }

  public int mySqlPort() {
    return MYSQL_PORT + portOffset;
  }

  /** The Flight address, as HOST:PORT. */
  public String address() {
    return HOST + ":" + flightPort();
  }

  public String jdbcUrl() {
    return "jdbc:stele://" + address();
  }

  /** A client of the HTTP interface, logged in as root. */
  public HttpApi http() {
    return new HttpApi(URI.create("http://" + HOST + ":" + httpPort()), "root", "");
  }

  public Path dataFolder() {
    return dataFolder;
  }

  public long pid() {
    return child.server.pid();
  }

  /** What the server has printed since it last started. */
  public String log() {
    try {
      return new String(Files.readAllBytes(scratch.resolve("log")), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lines of the log other than the one that says it is ready. */
  public List<String> warnings() {
    return log().lines().filter(line -> !line.startsWith(READY)).toList();
  }

  /** Ends the server at once, as {@code kill -9} does. */
  public void kill() {
    child.watchdog.toHandle().destroyForcibly();
    child.server.destroyForcibly().onExit().join();
  }

  /** Asks the server to shut down, and waits until it has. */
  public void stop() {
    child.server.destroy();
    try {
      if (!hasExited(PATIENCE)) {
        throw new IllegalStateException("The server did not shut down:\n" + log());
      }
    } finally {
      kill();
    }
  }

  public boolean isRunning() {
    return child.server.isAlive();
  }

  /** Freezes the server, as a long garbage collection would. */
  public void pause() {
    signal("STOP");
  }

  public void resume() {
    signal("CONT");
  }

  /** Kills the server if it still runs, and starts it again on the same folder and ports. */
  public void restart() {
    relaunch();
    awaitHealth();
  }

  /** Restarts the server without waiting for it, as it may be waiting for others. */
  public void relaunch() {
    kill();
    child = spawn();
  }

  /** Relaunches the server on other ports, and with these options in place of its own. */
  public void relaunchElsewhere(List<String> newOptions) {
    portOffset = freePortOffset();
    serverOptions = List.copyOf(newOptions);
    relaunch();
  }

  /** Fails, with the server's log, if the server exits before it can serve. */
  public void awaitHealth() {
    Instant deadline = Instant.now().plus(PATIENCE);
    boolean encrypted = serverOptions.contains("--tls-certificate");
    while (!log().contains(READY) || (!encrypted && !http().isHealthy())) {
      if (hasExited(Duration.ofMillis(20)) || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("The server did not start:\n" + log());
      }
    }
  }

  @Override
  public void close() {
    kill();
    Folders.delete(scratch);
  }

  private ServerProcess healthyOrClosed() {
    try {
      awaitHealth();
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private Child spawn() {
    Stream<String> arguments =
        Stream.of("server", "--data", dataFolder.toString(), "--port-offset", "" + portOffset);
    ProcessBuilder command =
        Launcher.command(javaOptions, Stream.concat(arguments, serverOptions.stream()).toList())
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("log").toFile());
    command.environment().putAll(environment);
    try {
      Process server = command.start();
      // Only this JVM holds the watchdog's input, so the read ends when this JVM does.
      String watch = "trap '' INT HUP; read -r line; kill -9 " + server.pid();
      return new Child(server, new ProcessBuilder("sh", "-c", watch).start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void signal(String name) {
    try {
      String kill = "kill -" + name + " " + pid();
      if (!isRunning()
          || new ProcessBuilder("sh", "-c", kill).start().onExit().join().exitValue() != 0) {
        throw new IllegalStateException("The server is not running:\n" + log());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean hasExited(Duration wait) {
    try {
      return child.server.waitFor(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the server", e);
    }
  }

  /** Stays below the ports that the system gives to outgoing connections. */
  private static int freePortOffset() {
    while (true) {
      int offset = ThreadLocalRandom.current().nextInt(2_000, 23_000);
      if (isFree(FLIGHT_PORT + offset)
          && isFree(HTTP_PORT + offset)
          && isFree(MYSQL_PORT + offset)
          && isFree(PEER_PORT + offset)) {
        return offset;
      }
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
