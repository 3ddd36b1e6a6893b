package dev.stele.engine.exec.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.UserId;
import dev.stele.engine.settings.Settings;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoppedQueryTest {
  private Instant now = Instant.EPOCH;
  private final Workload workload =
      new Workload(1, 2, new MemoryBudget(1), () -> Settings.DEFAULT, () -> now, _ -> {});

  @Test
  void itsPartsAreRefusedForAMinuteHoweverManyOthersEnd() {
    SteleException killed = new SteleException(ErrorCode.CANCELLED, "Killed");
    runPart("stopped");
    workload.bar("stopped", killed);
    for (int other = 0; other < 1000; other++) {
      runPart("other " + other);
    }
    assertThat(runPart("stopped").failure()).contains(killed);
    now = now.plusSeconds(60);
    assertThat(runPart("stopped").failure()).isEmpty();
  }

  private Activity runPart(String id) {
    QueryLabel label = new QueryLabel(id, 1, new UserId("root", 0), null, "", Settings.DEFAULT, 0);
    try (Activity part = workload.open(label, Activity.Role.RESUMABLE_PART)) {
      part.task(new ScanTask.Key("t", List.of(), false));
      return part;
    }
  }
}
