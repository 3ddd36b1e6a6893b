package dev.stele.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.stele.testing.HttpApi;
import java.io.IOException;
import java.net.Socket;

/** One small Stream Load after another on a bare socket, which leaves the cores to the server. */
final class KeptAliveLoads implements AutoCloseable {
  private final Socket socket;
  private final String head;
  private final byte[] reply = new byte[4096];

  KeptAliveLoads(HttpApi api, String table) throws IOException {
    socket = new Socket(api.server().getHost(), api.server().getPort());
    socket.setTcpNoDelay(true);
    head =
        "PUT /api/%s/%s/_stream_load HTTP/1.1\r\nHost: %s\r\nAuthorization: %s\r\n"
            .formatted(Stele.DATABASE, table, api.server().getAuthority(), api.authorization());
  }

  /** Loads tab-separated ASCII text, and fails unless it has committed. */
  void load(String label, String rows) throws IOException {
    String request =
        head + "label: " + label + "\r\nContent-Length: " + rows.length() + "\r\n\r\n" + rows;
    socket.getOutputStream().write(request.getBytes(US_ASCII));
    int length = 0;
    // The reply's body is one line of JSON.
    while (length < 2 || reply[length - 2] != '}' || reply[length - 1] != '\n') {
      int count = socket.getInputStream().read(reply, length, reply.length - length);
      if (count <= 0) {
        throw new IOException("The reply to the load " + label + " broke off");
      }
      length += count;
    }
    String text = new String(reply, 0, length, US_ASCII);
    if (!text.contains("\"Status\":\"Success\"")) {
      throw new IOException("The load " + label + " failed: " + text);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
