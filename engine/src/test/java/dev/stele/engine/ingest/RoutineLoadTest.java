package dev.stele.engine.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.SharedLog.Fate;
import dev.stele.engine.metadata.Advance;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.Receipts;
import dev.stele.engine.metadata.RoutineCommand;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutineLoadTest extends JobFixture {
  @Test
  void clausesShapeTheRows() {
    topic.add(0, "1,a,x", "2,b,skip", "3,c,x\r\n4,d,x\n", "", "\uFEFF5,\"e,\nf\",x", "oops,g,skip");
    start(
        PLAIN,
        COMMAS
            + ", COLUMNS(n, s, flag, k = n * 10, v = concat(s, ',', flag)),"
            + " PRECEDING FILTER flag IS DISTINCT FROM 'skip', WHERE k NOT IN (30, 70)"
            + " PROPERTIES ('enclose' = '\"')");
    awaitNoLag();
    assertThat(rows()).containsExactly("10|a,x", "40|d,x", "50|e,\nf,x");
    assertThat(shown("Statistic")).contains("\"loadedRows\":3", "\"unselectedRows\":3");
    assertThat(shown("Progress")).isEqualTo("{\"0\":5}");
  }

  @Test
  void aKeyedTableTakesMessagesInOrder() {
    topic.add(0, "1\u0001a\u00010", "2\u0001b\u00010", "1\u0001c\u00010", "2\u0001\u00011");
    start(
        "(k INT, v STRING) UNIQUE KEY(k)",
        "WITH MERGE COLUMNS TERMINATED BY '\\x01', COLUMNS(k, v, gone), DELETE ON gone = 1");
    awaitNoLag();
    assertThat(rows()).containsExactly("1|c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'max_error_number' = '4'", "'max_filter_ratio' = '0.05'"})
  void aMalformedMessageSpoilsNoOther(String tolerance) {
    topic.add(0, "{\"k\":1,\"v\":\"a\"}", "{\"k\":", "2}", "{\n\"k\": 3,\n\"v\": \"b\"\n}");
    topic.add(0, "{\n\"k\":", "{\"k\":4}\n{\"k\":5}", "{\"k\":\"six\"}", "[{\"k\":7},{\"k\":8}]");
    start(PLAIN, "PROPERTIES ('format' = 'json', 'strip_outer_array' = 'true', " + tolerance + ")");
    awaitNoLag();
    assertThat(rows()).containsExactly("1|a", "3|b", "4|NULL", "5|NULL", "7|NULL", "8|NULL");
    assertThat(shown("Statistic")).contains("\"errorRows\":4");
    assertThat(shown("OtherMsg")).contains("six");

    topic.add(0, "{", "}");
    awaitPause();
    assertThat(shown("ReasonOfStateChanged")).contains("more than the job allows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x,1", "1", "1,\"1", "1,2147483647"})
  void aJobPausesAtTheMessageToBlame(String bad) {
    IntStream.range(0, 37).forEach(_ -> topic.add(0, "1,1"));
    topic.add(0, bad, "1,100\"", "1,1000");
    start("(k INT, v INT SUM) AGGREGATE KEY(k)", COMMAS + " PROPERTIES ('enclose' = '\"')");
    awaitPause();
    assertThat(shown("ReasonOfStateChanged")).contains("offset 37 of partition 0");
    assertThat(rows()).containsExactly("1|37");

    db().execute(
            "ALTER ROUTINE LOAD FOR j FROM KAFKA ('kafka_partitions' = '0', 'kafka_offsets' = '39')",
            "RESUME ALL ROUTINE LOAD");
    awaitNoLag();
    assertThat(rows()).containsExactly("1|1037");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachMessageLandsOnceWhateverBecomesOfCommits(boolean replicates) {
    Random random = new Random(7);
    IntStream.range(0, 4).forEach(topic::add);
    start(
        PLAIN,
        COMMAS + " PROPERTIES ('max_batch_rows' = '5', 'replicate_mode' = '" + replicates + "')");
    List<Fate> fates = List.of(Fate.APPLIED, Fate.APPLIED, Fate.REPLY_LOST, Fate.REQUEST_LOST);
    cluster
        .log()
        .tap(
            (_, entry) ->
                new String(entry, UTF_8).contains("\"advance\"")
                    ? fates.get(random.nextInt(fates.size()))
                    : Fate.APPLIED);
    int sent = 0;
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < 40; i++) {
        topic.add(sent % 4, sent++ + ",v");
      }
      String before = shown("Progress");
      cluster.stepUntil(() -> !shown("Progress").equals(before));
      cluster.restart(2 + round % 2);
      assertThat(db().rows("SELECT count(*) - count(DISTINCT k) FROM t")).containsExactly("0");
    }
    awaitNoLag();
    assertThat(db().rows("SELECT count(*), count(DISTINCT k) FROM t")).containsExactly("120|120");
  }

  @Test
  void theLogRefusesAConsumerThatWasReplacedOrIsBehind() {
    topic.add(0, "1,a");
    start(PLAIN, COMMAS);
    awaitNoLag();
    JobPartition now = job().partitions().get(0);
    for (Advance stale :
        List.of(
            new Advance(job().id(), 0, now.epoch() - 1, 1, now.shown()),
            new Advance(job().id(), 0, now.epoch(), 0, now.shown()))) {
      RoutineCommand command = new RoutineCommand.ShowRows(stale, List.of(), Receipts.NONE);
      assertThatThrownBy(() -> db().engine().metadata().submit(command))
          .hasMessageContaining("has moved on");
    }
  }

  @Test
  void partitionsAreFoundAndSpread() {
    start(PLAIN, COMMAS);
    IntStream.range(1, 6).forEach(partition -> topic.add(partition, partition + ",new"));
    cluster.stepUntil(() -> rows().size() == 5);
    assertThat(job().partitions().values())
        .extracting(JobPartition::leader)
        .containsExactlyInAnyOrder(1L, 1L, 2L, 2L, 3L, 3L);
  }

  @Test
  void aJobFollowsItsTable() {
    start(PLAIN, COMMAS);
    db().execute("ALTER TABLE t RENAME u");
    topic.add(0, "1,a");
    awaitNoLag();
    assertThat(shown("TableName")).isEqualTo("u");

    db().execute("DROP TABLE u");
    awaitPause();
    assertThat(db().failure("RESUME ROUTINE LOAD FOR j")).hasMessageContaining("was dropped");
    db().execute("RECOVER TABLE u AS t", "RESUME ROUTINE LOAD FOR j");
    topic.add(0, "2,b");
    awaitNoLag();
    assertThat(rows()).containsExactly("1|a", "2|b");

    db().execute("STOP ROUTINE LOAD FOR j");
    assertThat(db().rows("SHOW ROUTINE LOAD")).isEmpty();
    assertThat(shown("State")).isEqualTo("STOPPED");
    db().execute("CREATE ROUTINE LOAD j ON t" + FROM, "DROP DATABASE test");
    cluster.stepUntil(() -> db().session().snapshot().jobs().live().findAny().isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          j ON t                                           | already exists
          x                                                | several tables
          x ON nothing                                     | Unknown table
          x ON t COLUMNS(k, w)                             | no column 'w'
          x ON t WHERE nothing > 1                         | nothing
          x ON t WHERE k > 1, WHERE k > 2                  | given twice
          x ON t WITH MERGE                                | go together
          x ON t PARTITION (p9)                            | p9
          x ON t PROPERTIES ('max_batch_row' = '1')        | property 'max_batch_row'
          x ON t PROPERTIES ('max_batch_interval' = '0')   | from 1 to 3600
          x ON t PROPERTIES ('format' = 'avro')            | format: avro
          x ON t PROPERTIES ('timezone' = 'Mars')          | Mars
          x ON u PROPERTIES ('replicate_mode' = 'true')    | needs a DUPLICATE KEY table
          x ON a PROPERTIES ('replicate_mode' = 'true')    | needs a DUPLICATE KEY table
          """)
  void aFaultyJobIsRefused(String head, String message) {
    start(PLAIN, "");
    db().execute(
            "CREATE TABLE u (k INT, v INT) UNIQUE KEY(k)",
            "CREATE TABLE a (k INT, v INT SUM) AGGREGATE KEY(k)");
    assertThat(db().failure("CREATE ROUTINE LOAD " + head + FROM)).hasMessageContaining(message);
    assertThat(db().column("SHOW ALL ROUTINE LOAD", "Name")).containsExactly("j");
  }

  @Test
  void onlyAPausedJobIsAlteredAndNoSecretIsShown() {
    start(PLAIN, COMMAS);
    String alter =
        "ALTER ROUTINE LOAD FOR test.j WHERE k > 1 PROPERTIES ('max_batch_rows' = '9')"
            + " FROM KAFKA ('property.sasl.password' = 'hush', 'property.sasl.jaas.config' = 'hush')";
    assertThat(db().failure(alter)).hasMessageContaining("Only a paused job");
    db().execute("PAUSE ROUTINE LOAD FOR j", alter, "RESUME ROUTINE LOAD FOR j");
    topic.add(0, "1,a", "2,b");
    awaitNoLag();
    assertThat(rows()).containsExactly("2|b");
    assertThat(db().rows("SHOW ROUTINE LOAD LIKE 'j%'").getFirst())
        .contains("\"max_batch_rows\":\"9\"", "sasl.password")
        .doesNotContain("hush");
  }
}
