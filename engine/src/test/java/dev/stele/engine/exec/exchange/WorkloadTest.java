package dev.stele.engine.exec.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.parse.Secrets;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.BatchStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Admission, timeouts and KILL, on three nodes that each hold a third of every table. */
class WorkloadTest {
  private static final String LARGE = "SELECT k, repeat(pad, 20) FROM big";
  private static final String ENDLESS =
      "SELECT count(*) FROM big, (SELECT k AS a FROM big WHERE k < 200) x,"
          + " (SELECT k AS b FROM big WHERE k < 20000) y WHERE k % 1001 + a * b % 7 = 1 + a + b";
  private static final String COUNT = "SELECT count(*) FROM big WHERE k < 5";

  private static TestCluster cluster;
  private static TestEngine admin;

  @BeforeAll
  static void load() {
    cluster = Distributed.cluster();
    Distributed.createTables(cluster, 1);
    admin = cluster.node(2);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void nothingIsLeft() {
    Distributed.awaitNothingLeft(cluster);
    TestCluster.await(() -> admin.rows("SHOW PROCESSLIST").isEmpty());
    admin.execute("SET GLOBAL max_running_queries = DEFAULT, max_queued_queries = DEFAULT");
  }

  @ParameterizedTest
  @CsvSource({
    "'', KILL QUERY \"%2$s\"",
    "'EXPLAIN ANALYZE ', KILL %s",
    "'INSERT INTO small (d) ', KILL QUERY %s",
    "'CREATE TABLE never AS ', KILL CONNECTION %s"
  })
  void killAtAnyNodeStopsAStatementOnAllOfThem(String prefix, String kill) {
    CompletableFuture<List<List<Literal>>> statement = start(prefix + ENDLESS);
    TestCluster.await(() -> admin.column("SHOW PROCESSLIST", "NodeId").size() == 3);
    assertThat(
            admin.rows(
                "SELECT DISTINCT User, Db, Info FROM information_schema.processlist WHERE Info NOT LIKE '%schema%'"))
        .containsExactly("root|test|" + prefix + ENDLESS);
    admin.execute(kill.formatted(listed("Id").getFirst(), listed("QueryId").getFirst()));
    assertFails(statement, ErrorCode.CANCELLED, "killed");
    assertThat(admin.rows("SELECT count(*) FROM small")).containsExactly("10");
    assertThat(admin.rows("SHOW TABLES")).doesNotContain("never");
  }

  @Test
  void killOfNothingIsAnError() {
    assertThat(admin.failure("KILL QUERY 'oak'")).hasMessageContaining("QueryId 'oak'");
    assertThat(admin.failure("KILL 7")).hasMessageContaining("Id 7");
  }

  @Test
  void aTimeoutStopsNestedUnnests() {
    CompletableFuture<List<List<Literal>>> query =
        start(
            "/*+ query_timeout=2 */ SELECT sum(a.n % (b.n + 1))"
                + " FROM unnest(sequence(0, 900000)) a(n), unnest(sequence(0, 900000)) b(n)");
    TestCluster.await(() -> listed("CpuMillis").stream().anyMatch(cpu -> !cpu.equals("0")));
    pass(2);
    assertFails(query, ErrorCode.CANCELLED, "limit of 2 seconds");
  }

  @Test
  void aQueryAndAWriteEachHaveTheirTimeout() {
    CompletableFuture<List<List<Literal>>> query = start("/*+ query_timeout=2 */" + ENDLESS);
    CompletableFuture<List<List<Literal>>> write =
        start("/*+ query_timeout=1, insert_timeout=3 */ INSERT INTO small (d) " + ENDLESS);
    TestCluster.await(() -> listed("QueryId").size() == 6);
    pass(2);
    assertFails(query, ErrorCode.CANCELLED, "limit of 2 seconds");
    assertThat(write).isNotDone();
    pass(1);
    assertFails(write, ErrorCode.CANCELLED, "limit of 3 seconds");
  }

  @Test
  void queriesWaitInOrderInABoundedQueue() {
    admin.execute("SET GLOBAL max_running_queries = 1, max_queued_queries = 3");
    CompletableFuture<List<List<Literal>>> first = start(ENDLESS);
    TestCluster.await(() -> listed("NodeId").size() == 3);
    String running = listed("QueryId").getFirst();
    CompletableFuture<List<List<Literal>>> impatient =
        queue("/*+ query_queue_timeout=1 */" + COUNT, 1);
    CompletableFuture<List<List<Literal>>> second = queue(ENDLESS, 2);
    CompletableFuture<List<List<Literal>>> third = queue(COUNT, 3);
    assertFails(start(COUNT), ErrorCode.LIMIT_EXCEEDED, "1 queries running and 3 waiting");
    assertThat(cluster.node(1).rows("SELECT count(*) > 0 FROM information_schema.scan_tasks"))
        .containsExactly("true");

    pass(1);
    assertFails(impatient, ErrorCode.LIMIT_EXCEEDED, "waited 1 seconds");
    admin.execute("KILL QUERY '" + running + "'");
    assertFails(first, ErrorCode.CANCELLED, "killed");
    TestCluster.await(
        () -> listed("State").equals(List.of("RUNNING", "QUEUED", "RUNNING", "RUNNING")));
    assertThat(third).isNotDone();
    admin.execute("KILL QUERY '" + listed("QueryId").getFirst() + "'");
    assertFails(second, ErrorCode.CANCELLED, "killed");
    assertThat(third.join()).containsExactly(List.of(Literal.of(5L)));
  }

  @Test
  void aStalledReaderHoldsUpNobodyAndThenLosesEverything() {
    admin.execute("SET GLOBAL max_running_queries = 1");
    BatchStream stalled;
    try (Result.Rows rows = (Result.Rows) login().execute("/*+ net_write_timeout=2 */" + LARGE)) {
      stalled = rows.open();
    }
    assertThat(stalled.next()).isNotNull();
    TestCluster.await(
        () ->
            admin
                .rows(
                    "SELECT sum(STATE = 'IDLE'), sum(RUNNING_SPLITS) FROM information_schema.scan_tasks")
                .equals(List.of("3|0")));
    CompletableFuture<List<List<Literal>>> behind = queue(COUNT, 1);
    pass(1);
    assertThat(behind.join()).hasSize(1);
    assertThat(listed("State")).contains("STALLED");

    pass(1);
    TestCluster.await(() -> listed("State").isEmpty() && cluster.node(1).memory().reserved() == 0);
    assertThatThrownBy(stalled::next)
        .hasMessageContaining("read none of the query's rows for 2 seconds");
    stalled.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 'a', 'b' FROM s3('uri' = 's3://x', "s3.secret_key"="oak") WHERE k = 'c' | SELECT 'a', 'b' FROM s3('uri' = '*XXX', "s3.secret_key"='*XXX') WHERE k = 'c'
          PROPERTIES ('password' = 'cut of | PROPERTIES ('password' = '*XXX'
          """)
  void theListHidesTheValuesOfProperties(String sql, String shown) {
    assertThat(Secrets.hideIn(sql)).isEqualTo(shown);
  }

  private static Session login() {
    Session session = cluster.node(1).engine().login("root", "");
    session.use("test");
    session.set("force_distribution", "true");
    return session;
  }

  private static CompletableFuture<List<List<Literal>>> start(String sql) {
    return CompletableFuture.supplyAsync(
        () ->
            login().execute(sql) instanceof Result.Rows rows ? TestEngine.values(rows) : List.of(),
        Thread.ofPlatform()::start);
  }

  private static CompletableFuture<List<List<Literal>>> queue(String sql, int place) {
    CompletableFuture<List<List<Literal>>> query = start(sql);
    TestCluster.await(() -> Collections.frequency(listed("State"), "QUEUED") == place);
    return query;
  }

  private static List<String> listed(String column) {
    return admin.column("SHOW FULL PROCESSLIST", column);
  }

  private static void pass(int seconds) {
    cluster.advance(Duration.ofSeconds(seconds));
    cluster.step();
  }

  private static void assertFails(CompletableFuture<?> statement, ErrorCode code, String message) {
    assertThatThrownBy(statement::join)
        .cause()
        .isInstanceOfSatisfying(SteleException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(message);
  }
}
