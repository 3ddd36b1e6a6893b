package dev.stele.server.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.history.History;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** See docs/fault-testing.md. */
class FaultTest {
  private static final long SEED = Long.getLong("stele.faults.seed", 1);
  private static final int FAULTS = Integer.getInteger("stele.faults", 0);

  @TempDir Path folder;

  @Test
  void keepsEveryPromise() throws IOException {
    List<Fault> plan = FaultRun.plan(SEED, FAULTS);
    FaultRun run = new FaultRun(SEED, folder, Sabotage.NONE);

    run.run(plan);

    System.out.println(run);
    assertThat(run.struck()).as("%s", run).containsOnlyKeys(Fault.values());
    assertThat(run.struck().values().stream().mapToInt(Integer::intValue).sum())
        .isEqualTo(plan.size());
    History history = run.history();
    assertThat(history.acknowledged())
        .as("%s", run)
        .isGreaterThan(Math.max(plan.size(), history.loads().size() / 5));
    assertThat(history.answeredReads())
        .as("%s", run)
        .isGreaterThan(Math.max(plan.size(), history.failedReads() / 4));
  }

  @Test
  void catchesDisksThatDoNotSync() {
    FaultRun run = new FaultRun(SEED, folder, Sabotage.NO_SYNC);

    assertThatThrownBy(() -> run.run(List.of(Fault.POWER_LOSS_EVERYWHERE)))
        .hasMessageContaining("UNREADABLE: ")
        .hasMessageContaining("committed segments are on no disk");
  }

  @Test
  void catchesALabelCheckThatNeverMatches() {
    FaultRun run = new FaultRun(SEED, folder, Sabotage.NO_LABEL_CHECK);

    assertThatThrownBy(() -> run.run(List.of(Fault.LABEL_REUSED_WHILE_CUT_OFF)))
        .hasMessageContaining("LABEL_TWICE: ");
  }
}
