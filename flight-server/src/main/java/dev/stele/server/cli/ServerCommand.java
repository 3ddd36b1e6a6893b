package dev.stele.server.cli;

import dev.stele.server.SteleServer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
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

  @Mixin ColdDataOption cold = new ColdDataOption();

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Any but a loopback one needs a password for root.")
  String host = "127.0.0.1";

  @Option(
      names = "--port-offset",
      paramLabel = "N",
      description = "Added to the ports: 8070 for Flight and JDBC, 8030 for HTTP.")
  int portOffset;

  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin PasswordOptions password = new PasswordOptions();

  @Override
  public Integer call() throws InterruptedException {
    SteleServer.Options options =
        new SteleServer.Options(cold.beside(data), host, portOffset, password.read());
    SteleServer server = SteleServer.start(options);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "shutdown"));
    System.err.println("Stele is ready at " + options);
    Thread.currentThread().join();
    return 0;
  }
}
