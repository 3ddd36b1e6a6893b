package dev.stele.client;

import static java.net.InetSocketAddress.createUnresolved;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SteleUrlTest {
  @Test
  void readsServersAndADatabase() {
    assertThat(SteleUrl.parse("jdbc:stele://a:1,[::1]/sales"))
        .isEqualTo(
            new SteleUrl(
                List.of(createUnresolved("a", 1), createUnresolved("[::1]", 8070)),
                "sales",
                new Encryption(false, null)));
    assertThat(SteleUrl.parse("a/"))
        .isEqualTo(
            new SteleUrl(List.of(createUnresolved("a", 8070)), null, new Encryption(false, null)));
  }

  @Test
  void readsHowToEncrypt() {
    assertThat(SteleUrl.parse("a?tls=true").encryption()).isEqualTo(new Encryption(true, null));
    assertThat(SteleUrl.parse("a/sales?tlsCa=/etc/ca.pem").encryption())
        .isEqualTo(new Encryption(true, "/etc/ca.pem"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "a:", "a:70000", "a,", "a/b/c", "http://a", "root:secret@a", "a?tls=yes"})
  void refusesAnythingElseWithoutRepeatingIt(String url) {
    assertThatThrownBy(() -> SteleUrl.parse(url))
        .hasMessageContaining("Expected a URL")
        .hasMessageNotContaining("secret");
  }
}
