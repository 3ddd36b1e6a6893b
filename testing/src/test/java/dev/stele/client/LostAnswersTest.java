package dev.stele.client;

import static dev.stele.client.Clients.NUMBER;
import static dev.stele.client.Clients.appendNumbers;
import static dev.stele.client.Clients.assertFails;
import static dev.stele.client.Clients.awaitLabel;
import static dev.stele.client.Clients.createNumbers;
import static dev.stele.client.Clients.lines;
import static dev.stele.client.UpdateCount.UNKNOWN_ROWS;
import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.testing.Launcher;
import dev.stele.testing.Relay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Writes through a relay that loses their requests or their answers, and then recovers. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LostAnswersTest {
  private static SteleClient direct;

  private Relay relay;
  private SteleClient client;

  @BeforeAll
  static void connect() {
    direct = Clients.inNewDatabase("lost");
  }

  @AfterAll
  static void disconnect() {
    direct.close();
    assertThat(SERVER.warnings()).isEmpty();
  }

  @BeforeEach
  void openRelay() throws IOException {
    relay = new Relay(SERVER.flightPort());
    client = SteleClient.connect(relay.address() + "/lost", "root", "");
  }

  @AfterEach
  void closeRelay() {
    relay.close();
    client.close();
  }

  @Test
  void eachKindOfStatementLandsOnceWithItsTrueCountOrNone() {
    direct.execute("CREATE TABLE sums (k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k)");
    createNumbers(direct, "log", 0);
    assertLandsOnce("/* select */ INSERT INTO log VALUES (1), (2)", 2, "count(*) FROM log", "2");
    assertLandsOnce("DELETE FROM log WHERE n = 1", 1, "count(*) FROM log", "1");
    assertLandsOnce("INSERT INTO sums VALUES (1, 9), (2, 0), (1, 10)", 3, "sum(v) FROM sums", "10");
    assertLandsOnce("UPDATE sums SET v = v + 1 WHERE k > 0", 2, "sum(v) FROM sums", "12");
    assertLandsOnce("DELETE FROM sums WHERE k = 1", 1, "sum(v) FROM sums", "1");

    List<List<Literal>> rows = List.of(List.of(Literal.of(5)), List.of(Literal.of(6)));
    assertThat(
            losingTheAnswer(
                () -> client.executeBatch("INSERT INTO log VALUES (?)", rows, new Cancellation()),
                () -> gives("count(*) FROM log", "3")))
        .extracting(UpdateCount::rows)
        .containsExactly(UNKNOWN_ROWS, UNKNOWN_ROWS);
    assertThat(gives("count(*) FROM log", "3")).isTrue();
  }

  @Test
  void aStatementsOwnLabelIsAskedForInItsTablesDatabase() {
    direct.execute("CREATE DATABASE lost_elsewhere");
    direct.execute("CREATE TABLE lost_elsewhere.t (n INT)");
    String insert = "INSERT INTO lost_elsewhere.t WITH LABEL mine VALUES (1)";
    UpdateCount count =
        assertLandsOnce(insert, UNKNOWN_ROWS, "count(*) FROM lost_elsewhere.t", "1");
    assertThat(count.label()).isEqualTo("mine");
    assertThat(count.warnings()).singleElement().asString().contains("mine");
    assertFails(ErrorCode.LABEL_EXISTS, () -> client.execute(insert));
  }

  @Test
  void aLabelThatCommittedInAnotherTableIsNotTakenForTheWritesOwnCommit() {
    createNumbers(direct, "owner", 0);
    TableName other = createNumbers(direct, "other", 0);
    direct.execute("INSERT INTO owner WITH LABEL shared VALUES (1)");
    String sql = "INSERT INTO other WITH LABEL shared VALUES (1) -- " + "x".repeat(1000);
    relay.loseRequestsAfter(0);
    CompletableFuture<?> insert =
        inBackground(
            () ->
                assertThat(assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> client.execute(sql)))
                    .hasMessageContaining("belongs to a load into table lost.owner"));
    awaitThat(() -> relay.lostBytes() > 1000);
    relay.reset();
    insert.join();

    LoadSource inDoubt =
        load -> {
          throw new SteleException(ErrorCode.OUTCOME_UNKNOWN, "No answer.");
        };
    assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> client.load(other, "shared", NUMBER, inDoubt));
  }

  @Test
  void aStatementThatNeverArrivedIsSentAgainAndCounted() {
    createNumbers(direct, "resent", 0);
    String sql = "INSERT INTO resent VALUES (1), (2), (3) -- " + "x".repeat(1000);
    relay.loseRequestsAfter(0);
    CompletableFuture<StatementResult> insert = inBackground(() -> client.execute(sql));
    awaitThat(() -> relay.lostBytes() > 1000);
    relay.reset();
    assertThat(((UpdateCount) insert.join()).rows()).isEqualTo(3);
    assertThat(gives("count(*) FROM resent", "3")).isTrue();
  }

  @Test
  void aLoadIsReplayedAfterABreakButNotAfterItsCommit() {
    TableName table = createNumbers(direct, "replayed", 0);
    AtomicInteger attempts = new AtomicInteger();
    LoadSource breaksOnce =
        load -> {
          appendNumbers(load, 0, 50);
          if (attempts.incrementAndGet() == 1) {
            load.flush();
            awaitLabel(direct, "broken", LabelState.PREPARE);
            relay.reset();
          }
          appendNumbers(load, 50, 100);
        };
    assertThat(client.load(table, "broken", NUMBER, breaksOnce).rows()).isEqualTo(100);
    assertThat(attempts).hasValueGreaterThan(1);

    attempts.set(1);
    UpdateCount unheard =
        losingTheAnswer(
            () -> client.load(table, null, NUMBER, breaksOnce),
            () -> gives("count(*) FROM replayed", "200"));
    assertThat(unheard.rows()).isEqualTo(100);
    assertThat(attempts).hasValue(2);
    assertFails(ErrorCode.LABEL_EXISTS, () -> client.load(table, "broken", NUMBER, breaksOnce));
    assertThat(gives("count(*) FROM replayed", "200")).isTrue();
  }

  @Test
  void theLoadCommandReadsItsFilesAgainButNotItsInput(@TempDir Path folder) throws Exception {
    createNumbers(direct, "files", 0);
    List<String> numbers = IntStream.range(0, 100_000).mapToObj(Integer::toString).toList();
    Path file = Files.write(folder.resolve("numbers.csv"), numbers);
    assertThat(loadThroughABreak(file, file.toString(), file.toString())).isZero();
    assertThat(gives("count(*), count(DISTINCT n) FROM files", "200000|100000")).isTrue();
    assertThat(loadThroughABreak(file, "-")).isNotZero();
    assertThat(gives("count(*) FROM files", "200000")).isTrue();
  }

  @Test
  void ddlAndASingleAttemptAtALoadAreLeftUnknown() {
    losingTheAnswer(
        () ->
            assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> client.execute("CREATE TABLE d (n INT)")),
        () -> lines(direct, "SHOW TABLES").contains("d"));
    assertThat(client.database()).contains("lost");
    LoadStream load = client.beginLoad(TableName.internal("lost", "d"), null, NUMBER);
    appendNumbers(load, 0, 10);
    losingTheAnswer(
        () -> assertFails(ErrorCode.OUTCOME_UNKNOWN, load::commit),
        () -> gives("count(*) FROM d", "10"));
  }

  @Test
  void aWriteThatNeverLeftFailsDefinitelyAndOneInDoubtCanBeGivenUp() {
    createNumbers(direct, "doubted", 0);
    String sql = "INSERT INTO doubted WITH LABEL doubted VALUES (1)";
    Cancellation cancellation = new Cancellation();
    relay.loseReplies();
    CompletableFuture<?> insert =
        inBackground(
            () ->
                assertThat(
                        assertFails(
                            ErrorCode.OUTCOME_UNKNOWN,
                            () -> client.execute(sql, List.of(), cancellation)))
                    .hasMessageContaining("label"));
    awaitLabel(direct, "doubted", LabelState.VISIBLE);
    relay.cut();
    cancellation.cancel();
    insert.join();
    assertFails(ErrorCode.UNAVAILABLE, () -> client.execute("INSERT INTO doubted VALUES (2)"));
  }

  /** Returns the exit code of a load whose first attempt is cut short. */
  private int loadThroughABreak(Path input, String... files) throws Exception {
    ProcessBuilder command =
        Launcher.command(
            Launcher.QUICK_START,
            List.of("load", "--url", relay.address(), "--table", "lost.files"));
    command.command().addAll(List.of(files));
    long lost = relay.lostBytes();
    relay.loseRequestsAfter(300_000);
    Process process = command.redirectInput(input.toFile()).start();
    try {
      awaitThat(() -> relay.lostBytes() > lost);
      relay.reset();
      return process.waitFor();
    } finally {
      process.destroyForcibly();
    }
  }

  private UpdateCount assertLandsOnce(String sql, long rows, String select, String expected) {
    UpdateCount count =
        (UpdateCount) losingTheAnswer(() -> client.execute(sql), () -> gives(select, expected));
    assertThat(count.rows()).isEqualTo(rows);
    assertThat(gives(select, expected)).isTrue();
    return count;
  }

  private <T> T losingTheAnswer(Supplier<T> write, Callable<Boolean> landed) {
    relay.loseReplies();
    CompletableFuture<T> result = inBackground(write);
    awaitThat(landed);
    relay.reset();
    return result.join();
  }

  private static boolean gives(String select, String expected) {
    return lines(direct, "SELECT " + select).equals(List.of(expected));
  }

  private static void awaitThat(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }
}
