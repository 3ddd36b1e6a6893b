package dev.stele.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stele.api.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/**
 * A Stream Load on a bare socket, with a chunked body. A test decides where the body is cut and
 * whether it ends, and a benchmark sends a file at almost no cost to itself.
 */
public final class StreamLoadConnection implements AutoCloseable {
  private static final String LINE_END = "\r\n";

  private final SocketChannel socket;

  /** Connects, and sends the headers. */
  public StreamLoadConnection(
      HttpApi api, String database, String table, Map<String, String> options) throws IOException {
    socket =
        SocketChannel.open(new InetSocketAddress(api.server().getHost(), api.server().getPort()));
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    StringBuilder head = new StringBuilder();
    head.append("PUT /api/" + database + "/" + table + "/_stream_load HTTP/1.1" + LINE_END);
    head.append("Host: " + api.server().getAuthority() + LINE_END);
    head.append("Authorization: " + api.authorization() + LINE_END);
    head.append("Transfer-Encoding: chunked" + LINE_END + "Connection: close" + LINE_END);
    options.forEach((name, value) -> head.append(name + ": " + value + LINE_END));
    write(head + LINE_END);
  }

  /** Sends one chunk of the body, unless there are no bytes. */
  public void send(byte[] bytes) throws IOException {
    if (bytes.length > 0) {
      write(Integer.toHexString(bytes.length) + LINE_END);
      socket.write(ByteBuffer.wrap(bytes));
      write(LINE_END);
    }
  }

  /** Sends a file, which the kernel copies. */
  public void send(Path file) throws IOException {
    try (FileChannel source = FileChannel.open(file)) {
      long sent = 0;
      while (sent < source.size()) {
        long end = Math.min(source.size(), sent + (1 << 30));
        write(Long.toHexString(end - sent) + LINE_END);
        while (sent < end) {
          sent += source.transferTo(sent, end - sent, socket);
        }
        write(LINE_END);
      }
    }
  }

  /** Tells the server that the body is whole. */
  public void endBody() throws IOException {
    write("0" + LINE_END + LINE_END);
  }

  /** Ends the body, and waits for the reply. */
  public JsonNode finish() throws IOException {
    endBody();
    String response =
        new String(Channels.newInputStream(socket).readAllBytes(), StandardCharsets.UTF_8);
    int headersEnd = response.indexOf(LINE_END + LINE_END);
    if (headersEnd < 0) {
      throw new IOException("The server closed the connection without a reply");
    }
    return Json.read(
        response.substring(headersEnd).getBytes(StandardCharsets.UTF_8), JsonNode.class);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void write(String text) throws IOException {
    socket.write(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
  }
}
