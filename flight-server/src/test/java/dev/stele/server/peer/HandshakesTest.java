package dev.stele.server.peer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandshakesTest {
  @Test
  void theOldestUnfinishedOneMakesRoomForANewOne() throws IOException {
    Handshakes handshakes = new Handshakes(2);
    try (Socket member = new Socket();
        Socket oldest = new Socket();
        Socket older = new Socket();
        Socket newcomer = new Socket()) {
      handshakes.begin(member);
      handshakes.end(member);
      List.of(oldest, older, newcomer).forEach(handshakes::begin);
      assertThat(List.of(member, oldest, older, newcomer))
          .filteredOn(Socket::isClosed)
          .containsExactly(oldest);
    }
  }
}
