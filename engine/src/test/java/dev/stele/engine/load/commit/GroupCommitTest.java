package dev.stele.engine.load.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.metadata.Command;
import dev.stele.engine.metadata.DataCommand;
import dev.stele.engine.metadata.LabelCommit;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Origin;
import dev.stele.engine.metadata.Receipts;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupCommitTest extends ClusterFixture {
  private static final int WRITERS = 12;

  private final AtomicInteger sharedEntries = new AtomicInteger();
  private final AtomicInteger round = new AtomicInteger();

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, UNIQUE, SUMS})
  void loadsShareAnEntryAndKeepTheirLabels(String table) {
    create(table);
    decideSharedEntries(Fate.APPLIED);
    List<String> expected = new ArrayList<>();
    while (sharedEntries.get() < 3) {
      together(writer -> new String[] {key(writer) + "|1", -key(writer) + "|2"})
          .forEach(
              (label, failure) -> {
                assertThat(failure).isEmpty();
                assertThat(cluster.node(3).session().committedRows("test", label)).contains(2L);
                assertFails(ErrorCode.LABEL_EXISTS, () -> load(3, label));
                expected.addAll(List.of(label + "|1", "-" + label + "|2"));
              });
    }
    assertThat(rows(3)).containsExactlyInAnyOrderElementsOf(expected);
    cluster.node(1).execute("TRUNCATE TABLE t");
    awaitNoFiles();
    assertThat(cluster.node(2).memory().reserved()).isZero();
  }

  @Test
  void aLoadThatCannotCommitFailsAlone() {
    create(SUMS);
    load(1, null, "0|" + Integer.MAX_VALUE).commit();
    int sound = 0;
    for (int i = 0; i < 5; i++) {
      for (var outcome : together(writer -> new String[] {writer % 3 + "|1"}).entrySet()) {
        boolean overflows = Integer.parseInt(outcome.getKey()) % 100 % 3 == 0;
        assertThat(outcome.getValue().isPresent()).isEqualTo(overflows);
        assertThat(state(3, outcome.getKey()))
            .isEqualTo(overflows ? LabelState.ABORTED : LabelState.VISIBLE);
        sound += overflows ? 0 : 1;
      }
    }
    assertThat(rows(3))
        .containsExactly("0|" + Integer.MAX_VALUE, "1|" + sound / 2, "2|" + sound / 2);
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLY_LOST", "REQUEST_LOST"})
  void everyMemberHearsThatTheOutcomeIsUnknown(Fate fate) {
    create(PLAIN);
    decideSharedEntries(fate);
    Map<String, Optional<ErrorCode>> outcomes = new HashMap<>();
    while (sharedEntries.get() == 0) {
      outcomes.putAll(together(writer -> new String[] {key(writer) + "|1"}));
    }
    assertThat(outcomes.values().stream().flatMap(Optional::stream))
        .hasSizeGreaterThan(1)
        .containsOnly(ErrorCode.OUTCOME_UNKNOWN);

    cluster.stepUntil(
        () -> outcomes.keySet().stream().noneMatch(it -> state(3, it) == LabelState.PREPARE));
    outcomes.forEach(
        (label, failure) ->
            assertThat(state(3, label).isCommitted())
                .isEqualTo(failure.isEmpty() || fate == Fate.REPLY_LOST));
    assertThat(rows(3))
        .containsExactlyInAnyOrderElementsOf(
            outcomes.keySet().stream()
                .filter(label -> state(3, label).isCommitted())
                .map(label -> label + "|1")
                .toList());
  }

  @Test
  void theLogRefusesAGroupThatHasALabelTwice() {
    create(PLAIN);
    Metadata metadata = cluster.node(1).engine().metadata();
    long database = metadata.snapshot().database("test").id();
    long table = metadata.snapshot().table(TABLE).descriptor().id();
    List<LabelCommit> twins =
        LongStream.of(1_000_000, 1_000_001)
            .mapToObj(id -> new Transaction(id, "twin", database, TABLE, table))
            .map(transaction -> new LabelCommit(transaction, null, 0))
            .toList();
    Command command =
        new DataCommand.ChangeRows(
            TABLE, table, RowChange.adding(List.of()), Receipts.NONE, new Origin.Loads(twins));
    assertFails(ErrorCode.LABEL_EXISTS, () -> metadata.submit(command));
    assertThat(state(2, "twin")).isEqualTo(LabelState.UNKNOWN);
  }

  /** A writer's key in this round, which is also its label. */
  private int key(int writer) {
    return round.get() * 100 + writer;
  }

  private void decideSharedEntries(Fate fate) {
    cluster
        .log()
        .tap(
            (_, entry) -> {
              if (new String(entry, UTF_8).split("\"transaction\"", -1).length <= 2) {
                return Fate.APPLIED;
              }
              sharedEntries.incrementAndGet();
              return fate;
            });
  }

  /** Commits a load of each writer at the same moment, and gives how each label's failed. */
  private Map<String, Optional<ErrorCode>> together(IntFunction<String[]> rows) {
    round.incrementAndGet();
    Map<String, Optional<ErrorCode>> outcomes = new ConcurrentHashMap<>();
    Phaser start = new Phaser(WRITERS);
    IntStream.range(0, WRITERS)
        .mapToObj(writer -> load(2, Integer.toString(key(writer)), rows.apply(writer)))
        .map(
            load ->
                inBackground(
                    () -> {
                      start.arriveAndAwaitAdvance();
                      SteleException failure =
                          catchThrowableOfType(SteleException.class, load::commit);
                      outcomes.put(
                          load.label(), Optional.ofNullable(failure).map(SteleException::code));
                    }))
        .toList()
        .forEach(CompletableFuture::join);
    return outcomes;
  }
}
