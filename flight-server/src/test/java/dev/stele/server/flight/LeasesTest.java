package dev.stele.server.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeasesTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private Instant now = Instant.EPOCH;
  private final List<String> released = new ArrayList<>();
  private final Leases<String> leases = new Leases<>(() -> now, MINUTE, 2, released::add);

  @Test
  void aValueLastsWhileItIsHeldAndForAWhileAfter() {
    String id = leases.add("a");
    try (var hold = leases.hold(id)) {
      pass(MINUTE.multipliedBy(10));
      leases.sweep();
      assertThat(hold.value()).isEqualTo("a");
    }
    pass(MINUTE);
    leases.hold(id).close();
    pass(MINUTE.plusSeconds(1));
    assertThat(leases.hold(id)).isNull();
    assertThat(released).isEmpty();
    leases.sweep();
    assertThat(released).containsExactly("a");
  }

  @Test
  void aFullTableDropsTheIdlestValueButNeverAHeldOne() {
    String held = leases.add("held");
    assertThat(leases.hold(held)).isNotNull();
    String idle = leases.add("idle");
    String last = leases.add("last");
    assertThat(leases.hold(idle)).isNull();
    assertThat(released).containsExactly("idle");
    assertThat(leases.hold(last)).isNotNull();
    assertThatThrownBy(() -> leases.add("more")).hasMessageContaining("held");
  }

  private void pass(Duration time) {
    now = now.plus(time);
  }
}
