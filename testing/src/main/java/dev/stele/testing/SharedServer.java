package dev.stele.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One server for all the tests in a JVM that neither stop it nor mind other databases. It lives in
 * Tokyo, so that a value that depends on its zone shows.
 */
public final class SharedServer {
  public static final ServerProcess SERVER = start();

  private SharedServer() {}

  private static ServerProcess start() {
    Path folder;
    try {
      folder = Files.createTempDirectory("stele-shared");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> javaOptions = new ArrayList<>(Launcher.QUICK_START);
    javaOptions.add("-Duser.timezone=Asia/Tokyo");
    ServerProcess server = ServerProcess.start(folder, javaOptions, List.of("--memory", "512m"));
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  Folders.delete(folder);
                }));
    return server;
  }
}
