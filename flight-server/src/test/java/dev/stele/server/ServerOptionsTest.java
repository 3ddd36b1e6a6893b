package dev.stele.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.DataFolders;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Checks the options alone, so that nothing listens on the addresses that they name. */
class ServerOptionsTest {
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

  private static SteleServer.Options options(String host, int portOffset, String password) {
    return new SteleServer.Options(DataFolders.of(Path.of("data")), host, portOffset, password);
  }
}
