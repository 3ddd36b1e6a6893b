package dev.stele.server.raft;

import static dev.stele.server.raft.RatisLogTest.assertFails;
import static dev.stele.server.raft.TestGroup.PATIENCE;
import static dev.stele.server.raft.TestGroup.THREADS;
import static dev.stele.server.raft.TestGroup.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.server.raft.TestGroup.Fate;
import dev.stele.server.raft.TestGroup.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RaftGroupTest {
  private static final int BIG = 1 << 20;
  private static final Duration BRIEFLY = Duration.ofMillis(200);

  @TempDir Path folder;

  @Test
  void eachWriteAppliesOnceAndEveryReadSeesItThroughLostMessagesAndLeaders() {
    Random random = new Random(4);
    List<Fate> fates = List.of(Fate.values());
    Map<String, Integer> acknowledged = new ConcurrentHashMap<>();
    AtomicBoolean done = new AtomicBoolean();
    try (TestGroup group = new TestGroup(folder, 3)) {
      group.join(4, false);
      TestGroup.Faults lossy =
          (_, _, _) -> random.nextInt(20) > 0 ? Fate.DELIVERED : fates.get(random.nextInt(4));
      group.faults = lossy;
      List<CompletableFuture<Void>> writers =
          LongStream.rangeClosed(1, 4)
              .mapToObj(group::member)
              .map(m -> CompletableFuture.runAsync(() -> work(m, acknowledged, done), THREADS))
              .toList();
      for (int round = 0; round < Integer.getInteger("stele.rounds", 3); round++) {
        long leader = group.leader(4);
        Fate fate = fates.get(1 + round % 3);
        group.faults =
            (from, to, method) ->
                from == leader || to == leader ? fate : lossy.of(from, to, method);
        until(() -> group.leader(4) != leader);
        group.faults = lossy;
        int goal = acknowledged.size() + 30;
        until(() -> acknowledged.size() > goal || writers.stream().anyMatch(w -> w.isDone()));
      }
      done.set(true);
      group.heal();
      writers.forEach(CompletableFuture::join);

      List<String> words = group.member(1).read();
      assertThat(words).doesNotHaveDuplicates();
      acknowledged.forEach((word, place) -> assertThat(words.get(place - 1)).isEqualTo(word));
      for (long id = 2; id <= 4; id++) {
        assertThat(group.member(id).read()).isEqualTo(words);
      }
    }
  }

  @Test
  void aLeaderThatIsCutOffConfirmsNoReadAndItsWriteAppliesOnceLater() {
    try (TestGroup group = new TestGroup(folder, 3)) {
      Member old = group.member(group.leader(1));
      Member other = group.member(old.id % 3 + 1);
      old.write("before", 0);
      assertThat(old.read()).containsExactly("before");

      group.isolate(old.id, Fate.REQUEST_LOST);
      CompletableFuture<Integer> stranded =
          CompletableFuture.supplyAsync(() -> old.write("stranded", 0), THREADS);
      assertFails(() -> old.log.sync(BRIEFLY), ErrorCode.UNAVAILABLE);
      other.write("meanwhile", 0);
      assertFails(() -> old.log.sync(BRIEFLY), ErrorCode.UNAVAILABLE);

      group.heal();
      assertThat(stranded.join()).isEqualTo(3);
      assertThat(other.read()).containsExactly("before", "meanwhile", "stranded");
    }
  }

  @Test
  void aWriteWhoseLeaderDiesAfterItsCommitIsNotRepeated() {
    try (TestGroup group = new TestGroup(folder, 3)) {
      Member writer = group.join(4, false);
      group.faults =
          (from, to, _) -> from == 4 ? Fate.REPLY_LOST : to == 4 ? Fate.REFUSED : Fate.DELIVERED;
      CompletableFuture<Integer> write =
          CompletableFuture.supplyAsync(() -> writer.write("once", BIG), THREADS);
      until(
          () -> {
            // An election would leave the writer with a leader that it cannot be told is gone.
            long leader = group.leader(1);
            if (writer.log.leader().orElse(0) != leader) {
              group.heal();
            }
            return !group.member(leader).machine.words.isEmpty();
          });
      long leader = group.leader(1);
      group.stop(leader);
      group.heal();

      assertThat(write.join()).isEqualTo(1);
      assertThat(group.start(leader, PATIENCE).read()).containsExactly("once");
    }
  }

  @Test
  void withoutAMajorityAWriteIsRefusedOnlyIfItSurelyNeverLeft() {
    try (TestGroup group = new TestGroup(folder, 1)) {
      group.join(2, false);
      group.stop(2);
      Member hasty = group.start(2, BRIEFLY);

      group.isolate(2, Fate.REFUSED);
      assertFails(() -> hasty.write("refused", 0), ErrorCode.UNAVAILABLE);
      assertThatThrownBy(hasty::read).hasMessageContaining("majority of the frontends");
      group.isolate(2, Fate.REQUEST_LOST);
      assertFails(() -> hasty.write("lost", 0), ErrorCode.OUTCOME_UNKNOWN);
      assertThat(group.member(1).read()).isEmpty();
    }
  }

  @Test
  void newAndLaggingMembersGetASnapshotAndRestartFromIt() {
    try (TestGroup group = new TestGroup(folder, 1)) {
      Member leader = group.member(1);
      group.join(2, false);
      group.stop(2);
      // It does not compress, so the snapshot takes several chunks.
      byte[] noise = new byte[3 * BIG];
      new Random(1).nextBytes(noise);
      leader.write(Base64.getEncoder().encodeToString(noise), 0);
      for (int i = 0; i < 300; i++) {
        leader.write("w" + i, 0);
      }
      leader.write("second", 14 * BIG);
      leader.write("third", 0);
      AtomicInteger chunks = new AtomicInteger();
      group.faults =
          (_, _, method) ->
              method.equals("raft.snapshot") && chunks.incrementAndGet() == 1
                  ? Fate.REPLY_LOST
                  : Fate.DELIVERED;

      for (Member member : List.of(group.start(2, PATIENCE), group.join(3, false))) {
        assertThat(member.machine.restored).isGreaterThan(300);
        assertThat(member.read()).isEqualTo(leader.read());
        group.stop(member.id);
        group.start(member.id, PATIENCE).write("from" + member.id, 0);
        group.stop(member.id);
        assertThat(group.start(member.id, PATIENCE).read()).isEqualTo(leader.read());
      }
    }
  }

  @Test
  void joinsThatAreAbandonedCostNeitherTheMajorityNorLaterJoins() {
    try (TestGroup group = new TestGroup(folder, 1)) {
      group.want(Set.of(1L, 2L), Set.of());
      group.join(3, true);
      group.stop(3);
      Member listener = group.join(4, false);
      group.addVoter(5);
      group.addVoter(6);

      group.stop(1);
      listener.write("after", 0);
      assertThat(group.member(6).read()).containsExactly("after");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecondVoterThatMissedTheEndOfItsPromotionStillElectsALeader(boolean crashes) {
    try (TestGroup group = new TestGroup(folder, 1)) {
      AtomicBoolean missed = new AtomicBoolean();
      group.withheld =
          request -> {
            request.getEntriesList().stream()
                .map(LogEntryProto::getConfigurationEntry)
                .filter(change -> change.getPeersCount() == 2 && change.getOldPeersCount() == 0)
                .forEach(_ -> missed.set(true));
            return missed.get();
          };
      group.faults = (_, _, method) -> method.equals("raft.vote") ? Fate.REFUSED : Fate.DELIVERED;
      group.join(2, true).log.volunteer();
      until(() -> missed.get() && group.member(1).log.leader().isEmpty());
      if (crashes) {
        group.stop(2);
      }
      group.withheld = _ -> false;
      group.heal();

      Member second = crashes ? group.start(2, PATIENCE) : group.member(2);
      assertThat(second.write("a", 0)).isEqualTo(1);
    }
  }

  @Test
  void aRemovedLeaderLeavesAndTheLastMemberIsAlone() {
    try (TestGroup group = new TestGroup(folder, 2)) {
      Member leader = group.member(group.leader(1));
      Member other = group.member(3 - leader.id);
      leader.write("a", 0);
      assertThat(other.log.isAlone()).isFalse();

      group.want(Set.of(other.id), Set.of());
      until(other.log::isAlone);
      assertThat(other.log.excludes(leader.id)).isTrue();
      assertThat(other.write("b", 0)).isEqualTo(2);
    }
  }

  @Test
  void aLeaderThatLeavesTakesItselfOutOfTheGroup() {
    try (TestGroup group = new TestGroup(folder, 2)) {
      Member leader = group.member(group.leader(1));
      Member other = group.member(3 - leader.id);
      group.endUpkeep();
      CompletableFuture<Void> left = CompletableFuture.runAsync(leader.log::leave, THREADS);
      until(
          () -> {
            if (other.log.leader().orElse(0) == other.id) {
              other.log.approach(new Members(Set.of(other.id), Set.of()));
            }
            return other.log.isAlone();
          });
      group.stop(leader.id);
      left.join();
      assertThat(other.write("a", 0)).isEqualTo(1);
    }
  }

  @Test
  void aMemberThatLostTheEndOfItsLogTakesNoPart() throws IOException {
    try (TestGroup group = new TestGroup(folder, 2)) {
      group.stop(2);
      group.start(2, PATIENCE).write("a", 0);
      group.stop(2);
      try (Stream<Path> files = Files.walk(group.folder(2))) {
        Files.delete(
            files
                .filter(file -> file.getFileName().toString().startsWith("log_inprogress"))
                .max(Comparator.naturalOrder())
                .orElseThrow());
      }
      assertThatThrownBy(() -> group.start(2, PATIENCE))
          .hasMessageContaining("the end of its log is missing");
    }
  }

  @Test
  void aMemberWhoseMachineFailsSaysSo() {
    try (TestGroup group = new TestGroup(folder, 1)) {
      Member member = group.member(1);
      assertFails(() -> member.write("unreadable", 0), ErrorCode.OUTCOME_UNKNOWN);
      assertThat(member.log.stopped().join()).hasMessage("an unreadable entry");
      assertThat(member.log.leader()).isEmpty();
      assertFails(() -> member.log.sync(PATIENCE), ErrorCode.UNAVAILABLE);
    }
  }

  private static void work(Member member, Map<String, Integer> acknowledged, AtomicBoolean done) {
    for (int i = 0; !done.get(); i++) {
      int known = acknowledged.values().stream().mapToInt(place -> place).max().orElse(0);
      assertThat(member.read().size()).isGreaterThanOrEqualTo(known);
      String word = member.id + "-" + i;
      try {
        int place = member.write(word, 0);
        assertThat(member.machine.words.get(place - 1)).isEqualTo(word);
        acknowledged.put(word, place);
      } catch (SteleException e) {
        // A snapshot can hide a write's fate from a member that has fallen far behind.
        assertThat(e.code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        assertThat(member.machine.restored).isPositive();
      }
    }
  }
}
