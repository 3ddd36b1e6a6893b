package dev.stele.server.cli;

import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.monitor.RotatedLog;
import dev.stele.server.Ports;
import dev.stele.server.ServerOptions;
import dev.stele.server.SteleServer;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "server",
    description = "Runs a server until it is interrupted.",
    sortOptions = false)
final class ServerCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The data folder, which is created if need be.")
  Path data = Path.of("");

  @Option(
      names = ConfigFile.OPTION,
      paramLabel = "FILE",
      description = "Takes more options from lines of name = value.")
  @Nullable Path config;

  @Option(
      names = "--log-dir",
      paramLabel = "DIR",
      description = "Logs to files that rotate in this folder, and not to standard error.")
  @Nullable Path logFolder;

  @Mixin ColdDataOption cold = new ColdDataOption();

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Any but a loopback one needs a password for root.")
  String host = "127.0.0.1";

  @Option(
      names = "--port-offset",
      paramLabel = "N",
      description =
          "Added to the ports: 8070 for Flight and JDBC, 8030 for HTTP, 9030 for MySQL, 9010 for peers.")
  int portOffset;

  @Option(
      names = "--join",
      paramLabel = "HOST:FLIGHT_PORT",
      description = "Any member of the cluster to join. All need the same STELE_CLUSTER_SECRET.")
  @Nullable String join;

  @Option(
      names = "--roles",
      split = ",",
      paramLabel = "ROLE",
      description =
          "frontend (votes on the metadata), backend (holds replicas), or both: the default.")
  List<Node.Role> roles = new ArrayList<>();

  @ArgGroup(exclusive = false)
  @Nullable TlsOptions tls;

  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin PasswordOptions password = new PasswordOptions();

  @Override
  public Integer call() throws IOException {
    ServerOptions options =
        new ServerOptions(
            cold.beside(data),
            Ports.at(host, portOffset),
            password.read(),
            ServerOptions.secretFromEnvironment(),
            Set.copyOf(roles),
            join == null ? null : Ports.parse(join),
            tls == null ? null : tls.read());
    PrintStream terminal = System.err;
    if (logFolder != null) {
      System.setErr(
          new PrintStream(
              new LogStream(new RotatedLog(logFolder, "server")), true, StandardCharsets.UTF_8));
    }
    try {
      throw serve(options, terminal);
    } finally {
      System.setErr(terminal);
    }
  }

  /** Returns why the server has stopped. */
  private static SteleException serve(ServerOptions options, PrintStream terminal) {
    SteleServer server = SteleServer.start(options);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "shutdown"));
    terminal.println("Stele is ready at " + options);
    return server.awaitFailure();
  }
}
