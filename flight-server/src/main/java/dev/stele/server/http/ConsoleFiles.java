package dev.stele.server.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/**
 * Serves the web console's page, script and style. They hold no data: the script asks for a login,
 * and runs SQL as that user.
 */
final class ConsoleFiles {
  /** Its one group is the file's name, and is empty for the page. */
  static final String PATHS = "/(|console\\.css|(?:console|dom|views|profile)\\.js)";

  private ConsoleFiles() {}

  static void serve(Request request, String name) throws IOException {
    String file = name.isEmpty() ? "index.html" : name;
    String type =
        name.isEmpty() ? "text/html" : name.endsWith(".js") ? "text/javascript" : "text/css";
    try (InputStream in =
        Objects.requireNonNull(ConsoleFiles.class.getResourceAsStream("console/" + file))) {
      request.replyPage(type, in.readAllBytes());
    }
  }
}
