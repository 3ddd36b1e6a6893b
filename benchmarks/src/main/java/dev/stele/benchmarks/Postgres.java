package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import dev.stele.testing.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A throw-away PostgreSQL server on loopback, started from the machine's own installation. */
final class Postgres implements AutoCloseable {
  private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");
  private static final String USER = "bench";

  /** PostgreSQL refuses to run as root, so root runs it as this account. */
  private static final String ACCOUNT_FOR_ROOT = "nobody";

  private final Path binaries;
  private final Path folder;
  private final int port;
  private final String password = UUID.randomUUID().toString();
  private final boolean root = System.getProperty("user.name").equals("root");
  private final Thread stopper = new Thread(this::stop);

  private Postgres(Path binaries) throws IOException {
    this.binaries = binaries;
    // Another account may be unable to reach the work folder.
    folder = Files.createTempDirectory("stele-bench-postgres");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral(ServerProcess.HOST))) {
      port = free.getLocalPort();
    }
  }

  /** The folder of PostgreSQL's programs: the newest of Debian's, or else one on the PATH. */
  static Optional<Path> findBinaries() throws IOException {
    List<Path> folders = new ArrayList<>();
    if (Files.isDirectory(DEBIAN_VERSIONS)) {
      try (Stream<Path> versions = Files.list(DEBIAN_VERSIONS)) {
        versions.sorted(Comparator.reverseOrder()).forEach(v -> folders.add(v.resolve("bin")));
      }
    }
    Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
        .forEach(entry -> folders.add(Path.of(entry)));
    return folders.stream().filter(bin -> Files.isExecutable(bin.resolve("pg_ctl"))).findFirst();
  }

  /** Its buffers hold a table of this size, as Stele's and DuckDB's do. */
  static Postgres start(Path binaries, int connections, long tableMegabytes) throws IOException {
    Postgres server = new Postgres(binaries);
    Runtime.getRuntime().addShutdownHook(server.stopper);
    Path secret = Files.writeString(server.folder.resolve("password"), server.password);
    if (server.root) {
      UserPrincipal account =
          secret
              .getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName(ACCOUNT_FOR_ROOT);
      Files.setOwner(server.folder, account);
      Files.setOwner(secret, account);
    }
    server.run(
        "initdb",
        "-D",
        "data",
        "-U",
        USER,
        "-A",
        "scram-sha-256",
        "--pwfile=password",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    Files.writeString(
        server.folder.resolve("data/postgresql.auto.conf"),
        """
        listen_addresses = '%s'
        port = %d
        unix_socket_directories = ''
        max_connections = %d
        shared_buffers = %dMB
        """
            .formatted(ServerProcess.HOST, server.port, connections + 10, tableMegabytes + 128));
    server.run("pg_ctl", "-D", "data", "-l", "server.log", "-w", "start");
    return server;
  }

  Connection connect() throws SQLException {
    String url =
        "jdbc:postgresql://%s:%d/postgres?sslmode=disable".formatted(ServerProcess.HOST, port);
    return DriverManager.getConnection(url, USER, password);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(stopper);
    stop();
  }

  private void stop() {
    try {
      if (Files.exists(folder.resolve("data/postmaster.pid"))) {
        run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Folders.delete(folder);
  }

  private void run(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(root ? List.of("runuser", "-u", ACCOUNT_FOR_ROOT, "--") : List.of());
    command.add(binaries.resolve(program).toString());
    command.addAll(List.of(arguments));
    Path output = folder.resolve(program + ".out");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("PostgreSQL's " + program + " failed: " + Files.readString(output));
    }
  }
}
