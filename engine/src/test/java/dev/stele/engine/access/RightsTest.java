package dev.stele.engine.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.engine.Engine;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each statement needs. The user {@code ann} starts each test with nothing. */
class RightsTest {
  private static final TableName T = TableName.internal("d", "t");

  private static TestEngine db;
  private static Session ann;

  @BeforeAll
  static void start() {
    db = new TestEngine();
    db.execute("CREATE USER ann IDENTIFIED BY 'pw'", "CREATE ROLE staff");
    ann = db.engine().login("ann", "pw");
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  @BeforeEach
  void startAfresh() {
    db.execute(
        "DROP ROLE staff",
        "CREATE ROLE staff",
        "GRANT staff TO ann",
        "DROP DATABASE IF EXISTS d FORCE",
        "CREATE DATABASE d",
        "CREATE TABLE d.t (k INT, v INT) UNIQUE KEY(k)",
        "CREATE TABLE d.u (k INT, v INT)",
        "CREATE VIEW d.w AS SELECT k FROM d.t",
        "INSERT INTO d.t VALUES (1, 10)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM d.t                                  | SELECT d.t
          SELECT v FROM d.t WHERE k = 1                      | SELECT d.t
          SELECT count(*) FROM d.t                           | SELECT d.*
          SELECT 1 FROM d.u WHERE k IN (SELECT k FROM d.t)   | SELECT d.t, SELECT d.u
          SELECT * FROM d.w                                  | SELECT d.t, SELECT d.w
          EXPLAIN ANALYZE SELECT * FROM d.t                  | SELECT *.*
          SHOW COLUMN STATS d.t                              | SELECT d.t
          ANALYZE TABLE d.t                                  | SELECT d.t
          INSERT INTO d.t VALUES (2, 2)                      | LOAD d.t
          INSERT INTO d.u SELECT * FROM d.t                  | LOAD d.u, SELECT d.t
          INSERT OVERWRITE TABLE d.u VALUES (1, 1)           | LOAD d.u
          UPDATE d.t SET v = 1 WHERE v = 10                  | LOAD d.t, SELECT d.t
          DELETE FROM d.t WHERE v = 10                       | LOAD d.t, SELECT d.t
          TRUNCATE TABLE d.t                                 | LOAD d.t
          SHOW TRANSACTION FROM d                            | LOAD d.*
          CREATE TABLE d.n (k INT)                           | CREATE d.n
          CREATE TABLE d.n AS SELECT * FROM d.t              | CREATE d.n, SELECT d.t
          CREATE TABLE d.n LIKE d.t                          | CREATE d.n, DROP d.t
          CREATE VIEW d.n AS SELECT * FROM d.t               | CREATE d.n, SELECT d.t
          CREATE OR REPLACE VIEW d.w AS SELECT 1             | CREATE d.w, ALTER d.w
          CREATE DATABASE IF NOT EXISTS d                    | CREATE d.*
          CREATE MATERIALIZED VIEW m AS SELECT v FROM d.u ORDER BY v | ALTER d.u, SELECT d.u
          ALTER TABLE d.t ADD COLUMN c INT                   | ALTER d.t
          ALTER TABLE d.u RENAME n                           | ALTER d.u, SELECT d.u, DROP d.u, CREATE d.n
          ADMIN COMPACT TABLE d.t                            | ALTER d.t
          DROP VIEW d.w                                      | DROP d.w
          DROP TABLE d.t                                     | DROP d.t
          DROP DATABASE d                                    | DROP d.*
          DESCRIBE d.t                                       | LOAD d.t
          SHOW CREATE TABLE d.t                              | ALTER d.t
          SHOW PARTITIONS FROM d.t                           | LOAD d.t
          SHOW TABLES FROM d                                 | DROP d.u
          USE d                                              | DROP d.u
          """)
  void aStatementNeedsEachOfItsGrants(String sql, String needs) {
    List<String> grants =
        Stream.of(needs.split(", ", -1)).map(it -> it.replace(" ", " ON ")).toList();
    assertDenied(sql);
    grants.forEach(grant -> db.execute("GRANT " + grant + " TO ROLE staff"));
    if (sql.startsWith("SELECT")) {
      // From now on it is a cached plan or a known lookup.
      run(sql);
    }
    for (String grant : grants) {
      db.execute("REVOKE " + grant + " FROM ROLE staff");
      assertDenied(sql);
      db.execute("GRANT " + grant + " TO ROLE staff");
    }
    run(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM local('file_path' = 'x.csv')",
        "SELECT 1 INTO OUTFILE 'x.csv'",
        "CREATE CATALOG c PROPERTIES ('type' = 'hms')",
        "SHOW CREATE CATALOG c",
        "CREATE ROUTINE LOAD d.j ON t FROM KAFKA ('kafka_topic' = 'x')",
        "CREATE TABLE c.d.n (k INT) PROPERTIES ('location' = 'x')",
        "SET GLOBAL enable_pruning = false",
        "ALTER SYSTEM DECOMMISSION BACKEND 1",
        "RECOVER TABLE d.gone",
        "BACKUP SNAPSHOT d.b TO 'folder'",
        "RECOVER PARTITION p FROM d.t",
        "RESUME ROUTINE LOAD FOR d.j",
        "SHOW CATALOG RECYCLE BIN",
        "CREATE USER bob IDENTIFIED BY 'x'",
        "ALTER USER bob IDENTIFIED BY 'x'",
        "GRANT ADMIN_PRIV ON *.*.* TO ann",
        "SHOW ALL GRANTS",
      })
  void onlyAnAdministratorMay(String sql) {
    db.execute("GRANT ALL ON *.*.* TO ROLE staff");
    assertThat(assertDenied(sql)).hasMessageContaining("ADMIN_PRIV");
  }

  @Test
  void listingsShowOnlyWhatIsGranted() {
    assertThat(run("SHOW DATABASES")).containsExactly("information_schema");
    assertThat(assertDenied("SELECT * FROM d.missing")).hasMessageContaining("`missing`");

    db.execute("GRANT LOAD_PRIV ON internal.d.u TO ROLE 'staff'");
    assertThat(run("SHOW DATABASES")).containsExactly("d", "information_schema");
    assertThat(run("SHOW TABLES FROM d")).containsExactly("u");
    for (String table : List.of("tables", "columns", "partitions", "views")) {
      assertThat(
              run(
                  "SELECT table_name FROM information_schema."
                      + table
                      + " WHERE table_schema = 'd'"))
          .isSubsetOf("u");
    }
    assertThat(run("SHOW GRANTS")).containsExactly("GRANT 'staff' TO 'ann'");
    assertThat(db.rows("SHOW GRANTS FOR ROLE staff"))
        .containsExactly("GRANT LOAD_PRIV ON `internal`.`d`.`u` TO ROLE 'staff'");
    assertThat(db.failure("REVOKE LOAD ON d.* FROM ROLE staff"))
        .hasMessageContaining("not granted");
  }

  @Test
  void aUserSeesAndKillsOnlyItsOwnStatements() {
    db.execute("INSERT INTO d.u SELECT n, n FROM unnest(sequence(1, 100000)) AS s(n)");
    try (Result.Rows rows = (Result.Rows) db.session().execute("SELECT * FROM d.u a, d.u b");
        BatchStream running = rows.open()) {
      assertThat(running.next()).isNotNull();
      String id = db.column("SHOW PROCESSLIST", "QueryId").getFirst();
      assertThat(run("SHOW PROCESSLIST")).isEmpty();
      assertThat(run("SELECT user FROM information_schema.processlist")).doesNotContain("root");
      assertThat(run("SELECT query_id FROM information_schema.scan_tasks")).doesNotContain(id);
      assertThatThrownBy(() -> run("KILL QUERY '" + id + "'")).hasMessageContaining("No statement");
      assertThat(running.next()).isNotNull();
    }
  }

  @Test
  void aDroppedUsersSessionGetsNothingOfANamesake() {
    db.execute("CREATE USER 'bob'@'%' IDENTIFIED BY 'one'");
    Session bob = db.engine().login("bob", "one");
    bob.execute("SET PASSWORD = PASSWORD('two')");
    assertThatThrownBy(() -> db.engine().login("bob", "one")).hasMessageContaining("is wrong");
    assertThat(db.engine().login("bob", "two").user()).isEqualTo("bob");

    db.execute("DROP USER bob", "CREATE USER bob IDENTIFIED BY 'two'", "GRANT ADMIN ON *.* TO bob");
    assertThatThrownBy(() -> bob.execute("SELECT * FROM d.t")).hasMessageContaining("dropped");
  }

  @Test
  void aNamesakeGetsNothingOfADroppedUser() {
    String[] create = {"CREATE USER cy IDENTIFIED BY 'pw'", "GRANT ALL ON d.* TO cy"};
    db.execute(create);
    Session first = db.engine().login("cy", "pw");
    first.execute("SELECT v + 1 FROM d.t").close();
    TransactionHandle open = first.transactions().begin(T, TransactionOptions.DEFAULT);
    db.execute("DROP USER cy");
    db.execute(create);
    Session second = db.engine().login("cy", "pw");
    Result plans =
        second.execute("SELECT 1 FROM information_schema.plan_cache WHERE sql_text LIKE '%d.t'");
    assertThat(TestEngine.values((Result.Rows) plans)).isEmpty();
    assertThatThrownBy(() -> second.transactions().abort(open))
        .hasMessageContaining("another user");
    TransactionHandle newer = second.transactions().begin(T, TransactionOptions.DEFAULT);
    assertThatThrownBy(() -> first.transactions().abort(newer))
        .hasMessageContaining("another user");
  }

  @Test
  void aWriteThatIsOpenAtARevokeCannotCommit() {
    db.execute("GRANT ALL ON d.* TO ROLE staff");
    TransactionHandle replacing =
        ann.beginCreation("CREATE TABLE d.t (k INT)", true, TransactionOptions.DEFAULT, 1);
    db.execute("REVOKE DROP ON d.* FROM ROLE staff");
    assertThatThrownBy(() -> ann.transactions().commit(replacing, List.of()))
        .hasMessageContaining("DROP_PRIV");
    try (Load load = ann.beginLoad(T, null, List.of())) {
      db.execute("REVOKE LOAD ON d.* FROM ROLE staff");
      assertThatThrownBy(load::commit).hasMessageContaining("LOAD_PRIV");
    }
    assertThat(db.rows("SELECT v FROM d.t")).containsExactly("10");
  }

  @Test
  void aTableCannotBeMovedByAGrantOnAnotherCatalog() {
    db.execute("GRANT ALL ON d.t TO ROLE staff", "GRANT CREATE ON lake.*.* TO ROLE staff");
    assertThatThrownBy(() -> ann.catalog().moveTable(T, new TableName("lake", "d", "moved")))
        .hasMessageContaining("the catalog is 'lake'");
  }

  @Test
  void aStatementRunsInTheDatabaseThatItWasCheckedIn() {
    db.execute("CREATE DATABASE IF NOT EXISTS mine", "GRANT ALL ON mine.* TO ROLE staff");
    Session session = db.engine().login("ann", "pw");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<?> moving =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; !done.get(); i++) {
                session.restore(i % 2 == 0 ? "mine" : "d", Map.of());
              }
            });
    for (int i = 0; i < 200; i++) {
      var _ = catchThrowable(() -> session.execute("DROP TABLE IF EXISTS t FORCE"));
    }
    done.set(true);
    moving.join();
    assertThat(db.rows("SELECT v FROM d.t")).containsExactly("10");
  }

  @Test
  void paddingHidesNoChangeFromTheAuditLog() throws IOException {
    db.execute("/*" + " ".repeat(10_000) + "*/ CREATE ROLE padded");
    var _ = catchThrowable(() -> db.execute("CREATE CATALOG n PROPERTIES ('password' = 48151623)"));
    assertDenied("CREATE ROLE refused");
    assertThat(audit(db))
        .contains("CREATE ROLE padded", "CREATE CATALOG n")
        .doesNotContain("48151623", "CREATE ROLE refused");
  }

  @Test
  void guessingIsThrottledAndEverythingIsAuditedWithoutSecrets() throws IOException {
    db.execute("CREATE USER eve IDENTIFIED BY 'hush'");
    try (TestCluster cluster = new TestCluster(1)) {
      Engine engine = cluster.node(1).engine();
      for (char guess : "aaaaaaabcde".toCharArray()) {
        assertThatThrownBy(() -> engine.login("root", "guess " + guess, "10.0.0.1"))
            .hasMessageContaining("is wrong");
      }
      assertThatThrownBy(() -> engine.login("root", "", "10.0.0.1"))
          .hasMessageContaining("too many");
      assertThat(engine.login("root", "", "10.0.0.2").user()).isEqualTo("root");
      cluster.advance(Duration.ofSeconds(2));
      assertThat(engine.login("root", "", "10.0.0.1").user()).isEqualTo("root");
      assertThat(audit(cluster.node(1)))
          .contains("\"LOGIN_FAILED\"", "10.0.0.1")
          .doesNotContain("guess");
    }
    assertDenied("DROP TABLE d.t");
    assertThat(audit(db))
        .contains("CREATE USER eve", "DROP_PRIV on `internal`.`d`.`t`")
        .doesNotContain("hush");
    assertThat(db.failure("CREATE USER x IDENTIFIED 'hush'")).hasMessageNotContaining("hush");
  }

  private static String audit(TestEngine node) throws IOException {
    return Files.readString(node.folder().resolve("audit/audit-0.log"));
  }

  private static SteleException assertDenied(String sql) {
    SteleException failure = catchThrowableOfType(SteleException.class, () -> run(sql));
    assertThat(failure).as(sql).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(ErrorCode.ACCESS_DENIED);
    return failure;
  }

  /** The first column. */
  private static List<String> run(String sql) {
    return ann.execute(sql) instanceof Result.Rows rows
        ? TestEngine.values(rows).stream().map(row -> row.getFirst().text()).toList()
        : List.of();
  }
}
