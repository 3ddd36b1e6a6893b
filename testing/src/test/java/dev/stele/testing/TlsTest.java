package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.SteleException;
import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two nodes whose every port is encrypted. */
class TlsTest {
  @TempDir static Path folder;
  private static Certificate certificate;
  private static ClusterProcess cluster;

  @BeforeAll
  static void start() throws IOException {
    certificate = Certificate.in(folder.resolve("own"));
    List<String> options = new ArrayList<>(certificate.serverOptions());
    options.addAll(List.of("--memory", "512m"));
    cluster = ClusterProcess.start(2, folder.resolve("data"), Launcher.QUICK_START, options);
    try (SteleClient client = connect(0, "?tlsCa=" + certificate.pem())) {
      client.execute("CREATE DATABASE d");
      client.execute("CREATE TABLE d.t (k INT)");
      client.execute("INSERT INTO d.t VALUES (7)");
      client.execute("CREATE USER ann IDENTIFIED BY 'pw'");
      client.execute("GRANT SELECT ON d.* TO ann");
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void flightTakesOnlyAClientThatTrustsTheCertificate() throws IOException {
    try (SteleClient client = connect(1, "?tlsCa=" + certificate.pem())) {
      assertThat(Clients.lines(client, "SELECT k FROM d.t")).containsExactly("7");
    }
    for (String options :
        List.of("", "?tls=true", "?tlsCa=" + Certificate.in(folder.resolve("other")).pem())) {
      assertThatThrownBy(() -> connect(1, options)).isInstanceOf(SteleException.class);
    }
    String misnamed = "localhost:" + cluster.node(1).flightPort() + "?tlsCa=" + certificate.pem();
    assertThatThrownBy(() -> SteleClient.connect(misnamed, "root", ""))
        .isInstanceOf(SteleException.class);
  }

  @Test
  void httpIsEncrypted() throws Exception {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(
        KeyStore.getInstance(
            certificate.store().toFile(), Certificate.STORE_PASSWORD.toCharArray()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    URI health =
        URI.create(
            "https://" + ServerProcess.HOST + ":" + cluster.node(1).httpPort() + "/api/health");
    assertThat(
            HttpClient.newBuilder()
                .sslContext(context)
                .build()
                .send(HttpRequest.newBuilder(health).build(), HttpResponse.BodyHandlers.ofString())
                .statusCode())
        .isEqualTo(200);
    assertThat(cluster.node(1).http().isHealthy()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"mysql, REQUIRED, DISABLED", "mariadb, trust, disable"})
  void theMySqlPortTakesOnlyTls(String driver, String on, String off) throws SQLException {
    String url =
        "jdbc:%s://%s:%d/d?sslMode="
            .formatted(driver, ServerProcess.HOST, cluster.node(1).mySqlPort());
    try (Connection connection = DriverManager.getConnection(url + on, "ann", "pw");
        ResultSet rows = connection.createStatement().executeQuery("SELECT k FROM t")) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(7);
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url + off, "ann", "pw"))
        .hasMessageContaining("only TLS");
  }

  private static SteleClient connect(int node, String options) {
    return SteleClient.connect(cluster.node(node).address() + options, "root", "");
  }
}
