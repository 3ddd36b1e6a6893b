package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.engine.DataFolders;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.LocalEngine;
import dev.stele.server.Ports;
import dev.stele.server.ServerOptions;
import dev.stele.server.SteleServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Does a server's usual work on throw-away data. The launcher has the JVM record this in a cache of
 * loaded classes and method profiles, from which real servers start and warm up sooner.
 */
@Command(name = "rehearse", hidden = true)
final class RehearseCommand implements Callable<Integer> {
  private static final int ROUNDS = 12;
  private static final int MOST_PORT_CHOICES = 10;

  @Parameters(description = "An empty folder, which the caller removes.")
  Path folder = Path.of("");

  @Mixin MemoryOption memory = new MemoryOption();

  /** Nobody else on this machine can log in. */
  private final String password = UUID.randomUUID().toString();

  /** One server, and a session on it. */
  private interface Scene {
    void play(SteleClient client, NodeAddress address) throws IOException, InterruptedException;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    withServer((client, _) -> run("rehearsal-tables.sql", client));
    withServer(
        (client, address) -> {
          for (int round = 0; round < ROUNDS; round++) {
            run("rehearsal-queries.sql", client);
          }
          streamLoad(address);
        });
    return 0;
  }

  private void withServer(Scene scene) throws IOException, InterruptedException {
    for (int choice = 1; ; choice++) {
      NodeAddress address =
          Ports.at("127.0.0.1", ThreadLocalRandom.current().nextInt(2000, 23_000));
      SteleServer server;
      try {
        server =
            SteleServer.start(
                new ServerOptions(
                    DataFolders.of(folder), address, password, null, Set.of(), null, null));
      } catch (SteleException e) {
        if (e.code() == ErrorCode.IO_ERROR && choice < MOST_PORT_CHOICES) {
          continue;
        }
        throw e;
      }
      try (server;
          SteleClient client =
              SteleClient.connect(address.toString(), LocalEngine.ROOT_USER, password)) {
        scene.play(client, address);
        return;
      }
    }
  }

  private static void run(String script, SteleClient client) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(RehearseCommand.class.getResourceAsStream(script))) {
      for (String sql : new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
        if (client.execute(sql) instanceof Rows rows) {
          try (rows) {
            while (rows.next() != null) {}
          }
        }
      }
    }
  }

  private void streamLoad(NodeAddress address) throws IOException, InterruptedException {
    String lines =
        IntStream.range(0, 200_000)
            .mapToObj(
                n -> n + "\t" + n % 40 + "\t" + n * 7 + "\t3\t" + n + ".25\t0.10\t2024-02-03\tw1\n")
            .collect(Collectors.joining());
    byte[] login = (LocalEngine.ROOT_USER + ":" + password).getBytes(StandardCharsets.UTF_8);
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:" + address.httpPort() + "/api/shop/items/_stream_load"))
            .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login))
            .PUT(HttpRequest.BodyPublishers.ofString(lines))
            .build();
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      String reply = http.send(request, HttpResponse.BodyHandlers.ofString()).body();
      if (!reply.contains("\"Success\"")) {
        throw new SteleException(ErrorCode.INTERNAL_ERROR, "The rehearsal's load failed: " + reply);
      }
    }
  }
}
