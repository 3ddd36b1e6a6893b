package dev.stele.server.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.client.SteleClient;
import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.server.LocalEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeldMessagesTest {
  @Test
  void aLargeMessageNeedsFreeMemory(@TempDir Path folder) throws IOException {
    String large = "CREATE DATABASE d -- " + "x".repeat(300_000);
    try (Engine engine = LocalEngine.open(DataFolders.of(folder), "")) {
      MemoryBudget memory = engine.memory();
      try (FlightService service = FlightService.start(engine, "127.0.0.1", 0, null, null);
          SteleClient client =
              SteleClient.connect(
                  "127.0.0.1:" + service.port(), "root", "", Duration.ofMinutes(1))) {
        try (MemoryReservation taken = memory.newReservation("The test")) {
          taken.resize(memory.limit() - 200_000);

          assertThatThrownBy(() -> client.execute(large))
              .hasMessageContaining("no memory free for a message of 293 KB");
        }
        client.execute(large);
      }
      assertThat(memory.reserved()).isZero();
    }
  }
}
