package dev.stele.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RenewalTest {
  @Test
  void goesOnAfterAFailureThatMayPass() throws InterruptedException {
    CountDownLatch tries = new CountDownLatch(3);
    Runnable failing =
        () -> {
          tries.countDown();
          throw new SteleException(ErrorCode.UNAVAILABLE, "No leader");
        };

    Renewal renewal = new Renewal(Duration.ofMillis(1), failing);
    try (renewal) {
      assertThat(tries.await(2, TimeUnit.MINUTES)).isTrue();
    }
  }
}
