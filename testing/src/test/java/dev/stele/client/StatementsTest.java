package dev.stele.client;

import static dev.stele.client.Clients.assertFails;
import static dev.stele.client.Clients.lines;
import static dev.stele.client.Clients.readAll;
import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import dev.stele.testing.Relay;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StatementsTest {
  private static final int ROWS = 100_000;
  private static final String ENDLESS = "SELECT a.n + b.n AS n FROM numbers a, numbers b";

  private static SteleClient client;

  @BeforeAll
  static void connect() {
    client = Clients.inNewDatabase("statements");
    Clients.createNumbers(client, "numbers", ROWS);
  }

  @AfterAll
  static void disconnect() {
    client.close();
    assertThat(SERVER.warnings()).isEmpty();
  }

  @Test
  void refusesAWrongPasswordOrUser() {
    assertFails(
        ErrorCode.AUTHENTICATION_FAILED,
        () -> SteleClient.connect(SERVER.address(), "root", "wrong"));
    assertFails(
        ErrorCode.AUTHENTICATION_FAILED, () -> SteleClient.connect(SERVER.address(), "ann", ""));
  }

  @Test
  void connectsToTheFirstServerThatAnswers() throws Exception {
    try (Relay gone = new Relay(SERVER.flightPort())) {
      gone.cut();
      assertFails(ErrorCode.UNAVAILABLE, () -> SteleClient.connect(gone.address(), "root", ""));
      String url = "jdbc:stele://" + gone.address() + "," + SERVER.address() + "/statements";
      try (SteleClient second = SteleClient.connect(url, "root", "")) {
        assertThat(second.database()).contains("statements");
      }
    }
  }

  @Test
  void anErrorKeepsItsCodeAndLeavesTheSessionUsable() {
    assertThat(assertFails(ErrorCode.TABLE_NOT_FOUND, () -> client.execute("SELECT * FROM `nö`")))
        .hasMessageContaining("nö");
    assertThat(lines(client, "SELECT count(*) FROM numbers")).containsExactly("100000");
  }

  @Test
  void anErrorAfterTheFirstRowsIsNotAShortResult() {
    // Only the last rows of the sorted stream overflow.
    Rows rows =
        client.query(
            "SELECT n + (9223372036854775807 - 99990) FROM"
                + " (SELECT n FROM numbers ORDER BY n LIMIT 100000) s");
    assertThat(rows.next()).isNotNull();
    assertFails(ErrorCode.NUMERIC_OVERFLOW, () -> readAll(rows));
  }

  @Test
  void parametersStayValues() {
    String text = "'; DROP TABLE numbers; -- \\ ? \0 😀";
    assertThat(
            lines(client, "SELECT ?, n FROM numbers WHERE n = ?", Literal.of(text), Literal.of(7)))
        .containsExactly(text + "|7");
    assertFails(
        ErrorCode.NUMERIC_OVERFLOW,
        () -> client.query("SELECT ?", new Literal(DataType.TINYINT, 128)));
  }

  @Test
  void describesWithoutRunning() {
    assertThat(client.describe("SELECT n AS m FROM numbers WHERE n > ?"))
        .isEqualTo(
            new Description(
                List.of(DataType.BIGINT), List.of(new Column("m", DataType.BIGINT, true))));
    assertThat(client.describe("DROP TABLE numbers").columns()).isEmpty();
    assertThat(client.tables("statements")).anyMatch(t -> t.name().table().equals("numbers"));
  }

  @Test
  void aResultLargerThanTheServersMemoryStreamsAndStopsWhenClosed() {
    try (Rows rows = client.query(ENDLESS)) {
      long read = 0;
      while (read < 2_000_000) {
        read += rows.next().rowCount();
      }
      assertThat(lines(client, "SELECT 1")).containsExactly("1");
      rows.close();
      assertFails(ErrorCode.CANCELLED, rows::next);
    }
    assertThat(lines(client, "SELECT max(n) FROM numbers")).containsExactly("99999");
  }

  @Test
  void smallBatchesAreCoalescedAndLongStringsAreSliced() {
    try (Rows sparse = client.query("SELECT n FROM numbers WHERE n % 1000 = 0")) {
      assertThat(sparse.next().rowCount()).isEqualTo(100);
    }
    try (Rows wide = client.query("SELECT repeat('x', 100000), n FROM numbers WHERE n < 200")) {
      int total = 0;
      for (RowBatch batch = wide.next(); batch != null; batch = wide.next()) {
        assertThat(batch.rowCount()).isLessThan(10);
        assertThat(batch.column(0).getString(0)).hasSize(100_000);
        total += batch.rowCount();
      }
      assertThat(total).isEqualTo(200);
    }
  }

  @Test
  void aCancelledInsertWritesNothing() {
    client.execute("CREATE TABLE sink (n BIGINT)");
    Cancellation cancellation = new Cancellation();
    String sql = "INSERT INTO sink WITH LABEL slow " + ENDLESS + " WHERE (a.n * b.n) % 1000003 = 5";
    CompletableFuture<?> insert =
        CompletableFuture.runAsync(
            () ->
                assertFails(
                    ErrorCode.CANCELLED, () -> client.execute(sql, List.of(), cancellation)));
    Clients.awaitLabel(client, "slow", LabelState.PREPARE);
    cancellation.cancel();
    insert.join();
    assertThat(client.labelState("statements", "slow")).isEqualTo(LabelState.ABORTED);
    assertThat(lines(client, "SELECT count(*) FROM sink")).containsExactly("0");
  }

  @Test
  void aLateCancelSparesTheNextStatement() {
    for (int i = 0; i < 200; i++) {
      Cancellation cancellation = new Cancellation();
      CompletableFuture<?> canceller = CompletableFuture.runAsync(cancellation::cancel);
      try {
        assertThat(readAll((Rows) client.execute("SELECT 1", List.of(), cancellation))).hasSize(1);
      } catch (SteleException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED);
      }
      assertThat(lines(client, "SELECT 2")).containsExactly("2");
      canceller.join();
    }
  }

  @Test
  void threadsShareASession() {
    assertThat(
            IntStream.range(0, 64)
                .mapToObj(
                    n ->
                        CompletableFuture.supplyAsync(
                            () ->
                                lines(client, "SELECT n FROM numbers WHERE n = ?", Literal.of(n))))
                .toList()
                .stream()
                .flatMap(answer -> answer.join().stream()))
        .containsExactlyElementsOf(IntStream.range(0, 64).mapToObj(Integer::toString).toList());
  }

  @Test
  void endpointsReadOneSnapshotWhileLoadsCommit() {
    TableName table = Clients.createNumbers(client, "parts", 1000);
    List<Endpoint> endpoints =
        client.endpoints("SELECT n FROM parts WHERE n >= ?", List.of(Literal.of(10)));
    assertThat(endpoints).hasSize(4);
    List<Long> read = new ArrayList<>();
    try (SteleClient reader = SteleClient.connect(SERVER.address(), "root", "")) {
      for (Endpoint endpoint : endpoints) {
        try (LoadStream load = client.beginLoad(table, null, Clients.NUMBER)) {
          Clients.appendNumbers(load, 1000, 1100);
          load.commit();
        }
        List<List<Literal>> part = readAll(reader.read(endpoint));
        assertThat(part).isNotEmpty();
        part.forEach(row -> read.add(row.get(0).asLong()));
      }
    }
    assertThat(read)
        .containsExactlyInAnyOrderElementsOf(LongStream.range(10, 1000).boxed().toList());
    assertThat(client.endpoints("SELECT sum(n) FROM parts", List.of())).hasSize(1);
    assertThat(client.endpoints("SELECT n FROM parts ORDER BY n", List.of())).hasSize(1);
  }

  @Test
  void aChangedTicketIsRefused() {
    Endpoint endpoint = client.endpoints("SELECT n FROM numbers", List.of()).get(0);
    String ticket = endpoint.ticket();
    for (int at = 0; at < ticket.length(); at++) {
      String changed =
          ticket.substring(0, at)
              + (ticket.charAt(at) == 'A' ? 'B' : 'A')
              + ticket.substring(at + 1);
      assertFails(
          ErrorCode.INVALID_TICKET,
          () -> client.read(new Endpoint(endpoint.columns(), changed, List.of())).next());
    }
    assertThat(readAll(client.read(endpoint))).isNotEmpty();
  }
}
