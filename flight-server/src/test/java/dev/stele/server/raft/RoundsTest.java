package dev.stele.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RoundsTest {
  @Test
  void thoseWhoAskDuringARoundShareTheNext() {
    List<CompletableFuture<String>> sent = new ArrayList<>();
    Rounds<String> rounds =
        new Rounds<>(
            () -> {
              sent.add(new CompletableFuture<>());
              return sent.getLast();
            });
    CompletableFuture<String> first = rounds.ask();
    List<CompletableFuture<String>> later = List.of(rounds.ask(), rounds.ask());
    sent.getFirst().complete("old");
    assertThat(first).isCompletedWithValue("old");
    assertThat(later).noneMatch(CompletableFuture::isDone);

    sent.getLast().complete("new");
    assertThat(sent).hasSize(2);
    assertThat(later).extracting(CompletableFuture::join).containsExactly("new", "new");
  }

  @Test
  void aQuestionThatCannotBeSentHoldsUpNoLaterRound() {
    AtomicBoolean first = new AtomicBoolean(true);
    Rounds<String> rounds =
        new Rounds<>(
            () -> {
              if (first.getAndSet(false)) {
                throw new IllegalStateException("no thread");
              }
              return CompletableFuture.completedFuture("answer");
            });
    assertThat(rounds.ask()).isCompletedExceptionally();
    assertThat(rounds.ask()).isCompletedWithValue("answer");
  }
}
