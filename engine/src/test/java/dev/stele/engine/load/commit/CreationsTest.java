package dev.stele.engine.load.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.table.LabelState;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Transactions that create their table. */
class CreationsTest extends ClusterFixture {
  @Test
  void tableAppearsWithItsRowsThoughTheNodeThatBeganItRestarted() {
    TransactionHandle handle = beginCreation(false);
    AttemptToken token = fill(handle);
    cluster.restart(2);
    cluster.advance(Duration.ofMinutes(2));
    cluster.step();
    assertThat(cluster.node(1).rows("SHOW TABLES")).isEmpty();

    on(3).commit(handle, List.of(token));
    on(1).commit(handle, List.of(token));

    assertThat(rows(2)).containsExactly("1|1");
    assertFails(ErrorCode.LABEL_EXISTS, () -> beginCreation(true));
  }

  @Test
  void creationThatLosesItsNameOrTimesOutLeavesNothing() {
    TransactionHandle handle = beginCreation(false);
    AttemptToken token = fill(handle);
    create(PLAIN);
    assertFails(ErrorCode.TABLE_EXISTS, () -> on(3).commit(handle, List.of(token)));

    cluster.stepUntil(
        () -> {
          cluster.advance(Duration.ofMinutes(10));
          return state(1, "l") == LabelState.ABORTED;
        });

    assertThat(cluster.node(1).session().snapshot().database("test").drafts()).isEmpty();
    awaitNoFiles();
  }

  @Test
  void replacedTableGoesToTheRecycleBinAtTheCommit() {
    create(PLAIN);
    load(1, null, "9|9").commit();
    TransactionHandle handle = beginCreation(true);
    AttemptToken token = fill(handle);
    assertThat(rows(3)).containsExactly("9|9");

    on(3).commit(handle, List.of(token));

    assertThat(rows(1)).containsExactly("1|1");
    cluster.node(1).execute("RECOVER TABLE t AS old");
    assertThat(cluster.node(2).rows("SELECT * FROM old")).containsExactly("9|9");
  }

  private TransactionHandle beginCreation(boolean replaces) {
    TransactionOptions options = TransactionOptions.DEFAULT.withLabel("l");
    return cluster
        .node(2)
        .session()
        .beginCreation("CREATE TABLE test.t " + PLAIN, replaces, options, 7);
  }

  private AttemptToken fill(TransactionHandle handle) {
    try (Attempt attempt = on(3).openAttempt(handle.tableName(), handle.id(), List.of(), false)) {
      append(attempt.load(), "1|1");
      return attempt.finish();
    }
  }
}
