package dev.stele.server.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.statement.Result;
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
  private final LeasedResults results = new LeasedResults(() -> now);
  private final Result.Rows rows = OpenedRows.of(new Result.Count(1, null, List.of()));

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

  @Test
  void anExpiredTicketIsAnError() {
    String ticket = results.lease(rows, "ann").getFirst();
    pass(LeasedResults.IDLE_TIME.plusSeconds(1));
    assertThatThrownBy(() -> read(ticket, "ann")).hasMessageContaining("expired");
  }

  @Test
  void aResultThatWasReadIsKeptOnlyForARetry() {
    String ticket = results.lease(rows, "ann").getFirst();
    pass(LeasedResults.IDLE_TIME);
    assertThat(read(ticket, "ann")).containsExactly(rows);
    assertThat(read(ticket, "ann")).containsExactly(rows);
    pass(LeasedResults.RETRY_TIME.plusSeconds(1));
    assertThatThrownBy(() -> read(ticket, "ann")).hasMessageContaining("expired");
  }

  @Test
  void aTicketIsOnlyForItsUserAndItsServer() {
    String ticket = results.lease(rows, "ann").getFirst();
    assertThatThrownBy(() -> read(ticket, "bo")).hasMessageContaining("another user");
    String foreign = new LeasedResults(() -> now).lease(rows, "ann").getFirst();
    assertThatThrownBy(() -> read(foreign, "ann"))
        .hasMessageContaining("not issued by this server");
  }

  private List<Result.Rows> read(String ticket, String user) {
    List<Result.Rows> read = new ArrayList<>();
    results.read(ticket, user, read::add);
    return read;
  }

  private void pass(Duration time) {
    now = now.plus(time);
  }
}
