package dev.stele.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/** A client of a server's HTTP interface. A lost connection is an UncheckedIOException. */
public record HttpApi(URI server, String user, String password) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper JSON = new ObjectMapper();

  public boolean isHealthy() {
    try {
      return send(request("/api/health")).statusCode() == 200;
    } catch (UncheckedIOException unreachable) {
      return false;
    }
  }

  /** Sends a Stream Load with these options as headers, and returns the reply. */
  public JsonNode streamLoad(
      String database, String table, Map<String, String> options, BodyPublisher body) {
    HttpRequest.Builder request = request("/api/" + database + "/" + table + "/_stream_load");
    options.forEach(request::header);
    return json(send(request.PUT(body)));
  }

  public JsonNode streamLoad(
      String database, String table, Map<String, String> options, String body) {
    return streamLoad(database, table, options, BodyPublishers.ofString(body));
  }

  /** The state of a label, such as VISIBLE or UNKNOWN. */
  public String loadState(String database, String label) {
    String query = "?label=" + URLEncoder.encode(label, StandardCharsets.UTF_8);
    return json(send(request("/api/" + database + "/get_load_state" + query)))
        .path("data")
        .asText();
  }

  /** A request that carries the user's credentials. */
  public HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(server.resolve(path)).header("Authorization", authorization());
  }

  /** The value of the Authorization header. */
  public String authorization() {
    byte[] credentials = (user + ":" + password).getBytes(StandardCharsets.UTF_8);
    return "Basic " + Base64.getEncoder().encodeToString(credentials);
  }

  public HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return CLIENT.send(request.build(), BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + server, e);
    }
  }

  private static JsonNode json(HttpResponse<String> response) {
    try {
      return JSON.readTree(response.body());
    } catch (IOException e) {
      throw new IllegalStateException("The reply is not JSON: " + response.body(), e);
    }
  }
}
