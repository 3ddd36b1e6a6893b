package dev.stele.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MailboxTest {
  private final Mailbox mailbox = new Mailbox();

  @Test
  void anEndComesAfterTheMessages() {
    mailbox.put(new byte[] {1});
    mailbox.end();
    assertThat(mailbox.take(Mailbox.FOREVER)).containsExactly(1);
    assertThat(mailbox.take(Mailbox.FOREVER)).isNull();
  }

  @Test
  void aFailureIsNeverTakenForAnEnd() {
    mailbox.put(new byte[] {1});
    mailbox.end();
    mailbox.fail(new SteleException(ErrorCode.UNAVAILABLE, "cut"));
    assertThatThrownBy(() -> mailbox.take(Mailbox.FOREVER)).hasMessage("cut");
  }

  @Test
  void nothingWaitsLongerThanItsPatience() {
    assertThatThrownBy(() -> mailbox.take(Duration.ofMillis(1)))
        .hasMessageContaining("without progress");
  }
}
