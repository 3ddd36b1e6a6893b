package dev.stele.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.Engine;
import dev.stele.engine.ingest.Options;
import dev.stele.engine.session.Session;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One HTTP request, and the means to answer it. */
final class Request {
  private static final String BASIC = "Basic ";

  /** A browser sends at least one of these with every request, and no page can leave it out. */
  private static final List<String> BROWSER_HEADERS =
      List.of("Origin", "Sec-Fetch-Site", "Accept-Language");

  private final HttpExchange exchange;

  Request(HttpExchange exchange) {
    this.exchange = exchange;
  }

  String path() {
    return exchange.getRequestURI().getPath();
  }

  /** The scheme and authority by which the client reached this server. */
  String origin() {
    InetSocketAddress local = exchange.getLocalAddress();
    return (exchange instanceof HttpsExchange ? "https://" : "http://")
        + header("Host").orElse(local.getHostString() + ":" + local.getPort());
  }

  InputStream body() {
    return exchange.getRequestBody();
  }

  /** Returns whether the request has this method, and answers it if not. */
  boolean require(String method) throws IOException {
    if (exchange.getRequestMethod().equals(method)) {
      return true;
    }
    exchange.getResponseHeaders().set("Allow", method);
    reply(
        405, Envelope.failure("Expected " + method + ", but found " + exchange.getRequestMethod()));
    return false;
  }

  /** A header's value, read as UTF-8. */
  Optional<String> header(String name) {
    List<String> values = exchange.getRequestHeaders().getOrDefault(name, List.of());
    if (values.isEmpty()) {
      return Optional.empty();
    }
    if (values.size() > 1 && values.stream().distinct().count() > 1) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT, "The header " + name + " has several values: " + values);
    }
    return Optional.of(new String(values.getFirst().getBytes(ISO_8859_1), UTF_8));
  }

  /** The headers, as the options of a load. */
  Options options() {
    return new Options("Stream Load", "header", this::header);
  }

  /** A required parameter of the URL's query. */
  String parameter(String name) {
    String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
    for (String pair : query.split("&", -1)) {
      if (pair.startsWith(name + "=")) {
        return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
      }
    }
    throw new SteleException(ErrorCode.INVALID_ARGUMENT, "The URL needs the parameter " + name);
  }

  /**
   * Fails if a browser sends this for a page of another site. One that has pointed its own name at
   * the loopback address passes for this site, but shows that name.
   */
  void refuseOtherSites() {
    boolean foreignPage = header("Origin").filter(page -> !page.equals(origin())).isPresent();
    boolean foreignName =
        exchange.getLocalAddress().getAddress().isLoopbackAddress()
            && BROWSER_HEADERS.stream().anyMatch(exchange.getRequestHeaders()::containsKey)
            && !header("Host").orElse("").matches("(localhost|127\\.[\\d.]+|\\[::1])(:\\d+)?");
    if (foreignPage || foreignName) {
      throw new SteleException(
          ErrorCode.ACCESS_DENIED, "A web page of another site cannot use this server.");
    }
  }

  /** Opens a session for the user of the request's Basic credentials. */
  Session login(Engine engine) {
    String[] credentials =
        header("Authorization")
            .filter(value -> value.regionMatches(true, 0, BASIC, 0, BASIC.length()))
            .map(value -> decode(value.substring(BASIC.length())).split(":", 2))
            .filter(parts -> parts.length == 2)
            .orElseThrow(Request::noCredentials);
    return engine.login(
        credentials[0], credentials[1], exchange.getRemoteAddress().getAddress().getHostAddress());
  }

  /** Answers with JSON. */
  void reply(int status, Object value) throws IOException {
    send(status, "application/json", Json.write(value));
  }

  /** Answers with lines that no browser takes for a page. */
  void replyText(String text) throws IOException {
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    send(200, "text/plain; charset=utf-8", text.getBytes(UTF_8));
  }

  /** Answers with a part of a page, which may load and call only this server, and not be framed. */
  void replyPage(String type, byte[] content) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set(
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-cache");
    send(200, type + "; charset=utf-8", content);
  }

  private void send(int status, String type, byte[] content) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    if (status == 401) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"Stele\"");
    }
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    exchange.sendResponseHeaders(status, content.length + 1L);
    OutputStream out = exchange.getResponseBody();
    out.write(content);
    out.write('\n');
    out.flush();
    // Closing with bytes unread would reset the connection, and the client might lose the reply.
    if (body().read() >= 0) {
      body().transferTo(OutputStream.nullOutputStream());
    }
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64.strip()), UTF_8);
    } catch (IllegalArgumentException notBase64) {
      throw noCredentials();
    }
  }

  private static SteleException noCredentials() {
    return new SteleException(
        ErrorCode.AUTHENTICATION_FAILED,
        "Expected a user and a password by HTTP Basic authentication, as in curl -u root:");
  }
}
