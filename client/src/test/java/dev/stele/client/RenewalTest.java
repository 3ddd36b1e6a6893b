package dev.stele.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RenewalTest {
  private final Connector client =
      new Connector("root", "", Duration.ofSeconds(1), new Encryption(false, null));

  @Test
  void goesOnAfterAFailureThatMayPass() throws InterruptedException {
    CountDownLatch tries = new CountDownLatch(3);
    Runnable failing =
        () -> {
          tries.countDown();
          throw new SteleException(ErrorCode.UNAVAILABLE, "No leader");
        };

    Renewal renewal = new Renewal(Duration.ofMillis(1), client, failing);
    try (renewal) {
      assertThat(tries.await(2, TimeUnit.MINUTES)).isTrue();
    }
  }

  @Test
  void endsWithItsClient() throws InterruptedException {
    CountDownLatch orphaned = new CountDownLatch(1);
    CountDownLatch rounds = new CountDownLatch(20);
    Connector closed =
        new Connector("root", "", Duration.ofSeconds(1), new Encryption(false, null));
    closed.close();

    Renewal orphan = new Renewal(Duration.ofMillis(1), closed, orphaned::countDown);
    Renewal witness = new Renewal(Duration.ofMillis(1), client, rounds::countDown);
    try (orphan;
        witness) {
      assertThat(rounds.await(2, TimeUnit.MINUTES)).isTrue();
      assertThat(orphaned.getCount()).isOne();
    }
  }
}
