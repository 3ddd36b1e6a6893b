package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.client.Endpoint;
import dev.stele.client.PinnedSnapshot;
import dev.stele.client.SteleClient;
import dev.stele.client.arrow.Column;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way in, against users who have the right, lack it, have lost it or cannot log in. */
class EntryPointsTest {
  private static final TableName TABLE = TableName.internal("guarded", "t");
  private static final List<Column> COLUMNS = List.of(new Column("k", DataType.BIGINT, true));

  private static ServerProcess server;
  private static Sql root;

  interface Entry {
    /** Fails unless it gets to the table. */
    void enter(String user, String password) throws Exception;
  }

  @BeforeAll
  static void start() {
    server = ServerProcess.start();
    root = new Sql(server);
    root.execute(
        "CREATE DATABASE guarded",
        "CREATE TABLE guarded.t (k BIGINT) DISTRIBUTED BY HASH(k) BUCKETS 2",
        "INSERT INTO guarded.t VALUES (1), (2), (3)",
        "CREATE USER ann IDENTIFIED BY 'pw'");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  static Stream<Named<Entry>> entries() {
    return Stream.of(
        flight("query", client -> client.query("SELECT * FROM guarded.t").close()),
        flight("describe", client -> client.describe("SELECT * FROM guarded.t")),
        flight("endpoints", client -> client.endpoints("SELECT * FROM guarded.t", List.of())),
        flight("insert", client -> client.execute("INSERT INTO guarded.t VALUES (4)")),
        flight(
            "load",
            client ->
                client.load(TABLE, null, COLUMNS, load -> load.appendRow(List.of(Literal.of(5))))),
        flight("label", client -> client.labelState("guarded", "l")),
        flight(
            "transaction",
            client -> client.transactions().begin(TABLE, TransactionOptions.DEFAULT)),
        flight("databases", client -> seen(client.databases().contains("guarded"))),
        flight("tables", client -> seen(!client.tables("guarded").isEmpty())),
        flight(
            "typed plan",
            client -> {
              try (PinnedSnapshot pinned = client.snapshots().pin()) {
                client
                    .snapshots()
                    .estimate(pinned.token(), new Scan(TABLE, List.of(), List.of(), List.of()));
              }
            }),
        http("Stream Load", "guarded/t/_stream_load", it -> it.PUT(BodyPublishers.ofString("6"))),
        http(
            "two-phase Stream Load",
            "guarded/t/_stream_load",
            it -> it.header("two_phase_commit", "true").PUT(BodyPublishers.ofString("6"))),
        http("load state", "guarded/get_load_state?label=l", it -> it),
        http("schema", "guarded/t/_schema", it -> it),
        http(
            "statement",
            "query/default_cluster/guarded",
            it ->
                it.header("Content-Type", "application/json")
                    .POST(BodyPublishers.ofString("{\"stmt\":\"SELECT * FROM t\"}"))),
        mySql(
            "text", connection -> connection.createStatement().execute("SELECT * FROM guarded.t")),
        mySql(
            "prepared",
            connection ->
                connection.prepareStatement("INSERT INTO guarded.t VALUES (7)").execute()));
  }

  @ParameterizedTest
  @MethodSource("entries")
  void admitsOnlyAUserWhoHasTheRight(Entry entry) throws Exception {
    String user = "ann";
    assertRefused(entry, "nobody", "");
    assertRefused(entry, user, "pw");
    root.execute("GRANT SELECT, LOAD ON guarded.t TO " + user);
    assertRefused(entry, user, "wrong");
    entry.enter(user, "pw");
    root.execute("REVOKE SELECT, LOAD ON guarded.t FROM " + user);
    assertRefused(entry, user, "pw");
  }

  @Test
  void whatAUserHoldsLapsesWithAnyOfItsRights() {
    root.execute("GRANT SELECT, LOAD ON guarded.t TO ann");
    try (SteleClient ann = SteleClient.connect(server.address(), "ann", "pw");
        SteleClient other = root.connect()) {
      Endpoint part = ann.endpoints("SELECT * FROM guarded.t", List.of()).get(0);
      TransactionHandle handle = ann.transactions().begin(TABLE, TransactionOptions.DEFAULT);
      ann.read(part).close();
      assertThatThrownBy(() -> other.read(part).next()).hasMessageContaining("another user");

      root.execute("REVOKE SELECT, LOAD ON guarded.t FROM ann");
      assertThatThrownBy(() -> ann.read(part).next()).hasMessageContaining("revoked");
      assertThatThrownBy(() -> ann.transactions().commit(handle, List.of()))
          .hasMessageContaining("LOAD_PRIV");
      ann.transactions().abort(handle);
    }
  }

  @Test
  void httpRefusesTheAnonymousAndPagesOfOtherSites() {
    HttpApi api = server.http();
    URI schema = api.server().resolve("/api/guarded/t/_schema");
    assertThat(api.send(HttpRequest.newBuilder(schema)).statusCode()).isEqualTo(401);
    assertThat(
            api.send(api.request(schema.getPath()).header("Origin", "https://elsewhere.example"))
                .statusCode())
        .isEqualTo(403);
    assertThat(
            api.send(api.request(schema.getPath()).header("Origin", api.server().toString()))
                .statusCode())
        .isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({
    "rebound.example, Origin: http://rebound.example, 403",
    "rebound.example, Accept-Language: en, 403",
    "localhost, Accept-Language: en, 401",
    "proxy.example, Accept: */*, 401"
  })
  void aBrowserMustCallTheLoopbackAddressByItsOwnName(String host, String header, String status)
      throws IOException {
    URI own = server.http().server();
    try (Socket socket = new Socket(own.getHost(), own.getPort())) {
      String request =
          "GET /api/guarded/t/_schema HTTP/1.1\r\nHost: " + host + "\r\n" + header + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8))
          .endsWith(status);
    }
  }

  private static void assertRefused(Entry entry, String user, String password) {
    assertThatThrownBy(() -> entry.enter(user, password)).hasMessageContaining("Access denied");
  }

  private static void seen(boolean listed) {
    assertThat(listed).withFailMessage("Access denied: it is not listed").isTrue();
  }

  private static Named<Entry> flight(String name, Consumer<SteleClient> work) {
    return Named.of(
        "Flight " + name,
        (user, password) -> {
          try (SteleClient client = SteleClient.connect(server.address(), user, password)) {
            work.accept(client);
          }
        });
  }

  private static Named<Entry> http(
      String name, String path, UnaryOperator<HttpRequest.Builder> shape) {
    return Named.of(
        "HTTP " + name,
        (user, password) -> {
          HttpApi api = new HttpApi(server.http().server(), user, password);
          assertThat(api.send(shape.apply(api.request("/api/" + path))).body())
              .containsAnyOf("\"code\":0", "\"Status\":\"Success\"");
        });
  }

  private static Named<Entry> mySql(String name, ThrowingConsumer<Connection> work) {
    return Named.of(
        "MySQL " + name,
        (user, password) -> {
          String url =
              "jdbc:mysql://%s:%d/?allowPublicKeyRetrieval=true&useServerPrepStmts=true"
                  .formatted(ServerProcess.HOST, server.mySqlPort());
          try (Connection connection = DriverManager.getConnection(url, user, password)) {
            work.accept(connection);
          }
        });
  }
}
