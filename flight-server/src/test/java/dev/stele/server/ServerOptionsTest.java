package dev.stele.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.DataFolders;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.peer.ClusterSecret;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Checks the options alone, so that nothing listens on the addresses that they name. */
class ServerOptionsTest {
  private static final DataFolders DATA = DataFolders.of(Path.of("data"));

  @Test
  void onlyLoopbackGoesWithoutAPassword() {
    for (String host : new String[] {"0.0.0.0", "::", ""}) {
      assertThatThrownBy(() -> options(host, 0, "")).hasMessageContaining("root needs a password");
    }
    assertThat(options("::1", 1, "").toString()).contains("jdbc:stele://[::1]:8071");
    assertThat(options("0.0.0.0", 0, "secret").toString()).doesNotContain("secret");
  }

  @Test
  void portsMustExist() {
    assertThatThrownBy(() -> options("127.0.0.1", 60_000, "")).hasMessageContaining("port offset");
  }

  @Test
  void aMemberNeedsAnAddressAndAJoinNeedsTheSecret() {
    ClusterSecret secret = new ClusterSecret("secret");
    assertThatThrownBy(
            () ->
                new ServerOptions(DATA, Ports.at("0.0.0.0", 0), "pw", secret, Set.of(), null, null))
        .hasMessageContaining("at which the other nodes reach this one");
    NodeAddress local = Ports.at("127.0.0.1", 0);
    assertThatThrownBy(() -> new ServerOptions(DATA, local, "", null, Set.of(), local, null))
        .hasMessageContaining("Set STELE_CLUSTER_SECRET");
  }

  @Test
  void theOtherPortsFollowFromTheFlightPort() {
    assertThat(Ports.parse("[::1]:8075")).isEqualTo(new NodeAddress("::1", 8075, 8035, 9015));
    assertThat(Ports.parse("a")).isEqualTo(new NodeAddress("a", 8070, 8030, 9010));
    for (String text : new String[] {"", "a:", "a:1", "a:65000", "a:8070,b:8070", "http://a"}) {
      assertThatThrownBy(() -> Ports.parse(text)).hasMessageContaining("HOST:FLIGHT_PORT");
    }
  }

  private static ServerOptions options(String host, int portOffset, String password) {
    return new ServerOptions(
        DATA, Ports.at(host, portOffset), password, null, Set.of(), null, null);
  }
}
