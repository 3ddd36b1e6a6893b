package dev.stele.server.raft;

import static dev.stele.server.raft.Words.entry;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RatisLogTest {
  private static final int BIG = 1 << 20;

  @TempDir Path folder;

  @Test
  void restartsFromASnapshotAndTheLogAfterIt() throws IOException {
    run(0, "a");
    run(BIG, "b", "c");
    run(BIG, "d");
    run(0, "e", "f");

    Words recovered = run(0);
    assertThat(recovered.words).containsExactly("a", "b", "c", "d", "e", "f");
    assertThat(recovered.restored).isEqualTo(4);
    assertThat(files("snapshot.")).hasSize(1);
    assertThat(files("log_0-")).isEmpty();
  }

  @Test
  void concurrentEntriesEachGetTheirOwnReply() {
    Words machine = new Words();
    try (RatisLog log = lone()) {
      log.start(machine);
      List<Integer> replies =
          IntStream.range(0, 200)
              .parallel()
              .mapToObj(i -> Integer.valueOf(new String(log.append(entry("w" + i, 0)), UTF_8)))
              .toList();
      for (int i = 0; i < replies.size(); i++) {
        assertThat(machine.words.get(replies.get(i) - 1)).isEqualTo("w" + i);
      }
    }
    assertThat(run(0).words).isEqualTo(machine.words);
  }

  @Test
  void takesLargeEntriesUpToItsLimit() {
    try (RatisLog log = lone()) {
      log.start(new Words());
      assertFails(() -> log.append(entry("x", 32 * BIG)), ErrorCode.LIMIT_EXCEEDED);
      log.append(entry("y", 32 * BIG - 1));
      log.append(entry("z", 0));
    }
    assertThat(run(0).words).containsExactly("y", "z");
  }

  @Test
  void dropsAnEntryThatACrashCutShort() throws IOException {
    run(2000, "whole", "torn");
    Path file = files("log_inprogress").getFirst();
    Files.write(file, Arrays.copyOf(Arrays.copyOf(Files.readAllBytes(file), 3072), 8192));

    // A crash in the middle of the entry would have come before its commit was marked.
    assertThatThrownBy(() -> run(0)).hasMessageContaining("the end of its log is missing");
    Files.delete(folder.resolve("last-commit"));
    run(0, "later");
    assertThat(run(0).words).containsExactly("whole", "later");
  }

  @Test
  void refusesADamagedLog() throws IOException {
    run(2000, "a", "b");
    damage(files("log_inprogress").getFirst(), 3000);
    assertFails(() -> run(0), ErrorCode.CORRUPT_DATA);
  }

  @Test
  void refusesADamagedOrMissingSnapshot() throws IOException {
    run(0, "a");
    run(BIG, "b", "c", "d");
    Path snapshot = files("snapshot.").getFirst();
    damage(snapshot, 9);
    assertThatThrownBy(() -> run(0)).hasMessageContaining("does not match its checksum");
    Files.delete(snapshot);
    assertThatThrownBy(() -> run(0)).hasMessageContaining("is missing");
  }

  @Test
  void refusesASnapshotWithoutItsLog() throws IOException {
    run(BIG, "a");
    for (Path file : files("log_")) {
      Files.delete(file);
    }
    assertThatThrownBy(() -> run(0)).hasMessageContaining("is missing");
  }

  @Test
  void anEntryThatCannotBeAppliedStopsTheLogAndIsNeverSkipped() {
    try (RatisLog log = lone()) {
      log.start(new Words());
      assertFails(() -> log.append(entry("unreadable", 0)), ErrorCode.OUTCOME_UNKNOWN);
      assertFails(() -> log.append(entry("next", 0)), ErrorCode.UNAVAILABLE);
    }
    assertFails(() -> run(0), ErrorCode.UNSUPPORTED_FORMAT);
  }

  private RatisLog lone() {
    return new RatisLog(folder, 1, true, Transport.NONE, RaftTimeouts.DEFAULT);
  }

  /** Starts the log, appends an entry for each word, and closes it. */
  private Words run(int padding, String... words) {
    Words machine = new Words();
    try (RatisLog log = lone()) {
      log.start(machine);
      for (String word : words) {
        log.append(entry(word, padding));
      }
    }
    return machine;
  }

  private List<Path> files(String prefix) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(path -> path.getFileName().toString().startsWith(prefix)).toList();
    }
  }

  private static void damage(Path file, int offset) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[offset] ^= 1;
    Files.write(file, bytes);
  }

  static void assertFails(ThrowingCallable action, ErrorCode code) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(SteleException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
