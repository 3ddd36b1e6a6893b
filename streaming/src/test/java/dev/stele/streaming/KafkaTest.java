package dev.stele.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.testing.ClusterProcess;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Routine load from a real broker into three replicas. Each job's table and topic have its name.
 */
@Timeout(300)
class KafkaTest {
  private static final String BEGINNING = ", 'property.kafka_default_offsets' = 'OFFSET_BEGINNING'";

  private static KafkaBroker broker;
  private static KafkaProducer<String, String> producer;
  private static ClusterProcess cluster;
  private static Database db;

  @BeforeAll
  static void start() throws Exception {
    broker = new KafkaBroker();
    producer = broker.producer(Map.of());
    cluster = ClusterProcess.start(3);
    db = new Database(cluster.jdbcUrl(), "streams");
  }

  @AfterAll
  static void stop() throws Exception {
    db.close();
    cluster.close();
    producer.close();
    broker.close();
  }

  @AfterEach
  void pauseJobs() throws SQLException {
    db.execute("PAUSE ALL ROUTINE LOAD");
  }

  @Test
  void readsCommittedMessagesFromAnEmptyTopic() throws Exception {
    broker.createTopic("sums", 1);
    db.execute(
        "CREATE TABLE sums (k INT, v BIGINT SUM) AGGREGATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
        job("sums", "", ", 'property.kafka_default_offsets' = 'OFFSET_END'"));
    assertThat(db.shown("sums", "State")).isEqualTo("RUNNING");
    send("sums", 0, "1,2", null, "1,3");
    db.awaitRows("SELECT v FROM sums", "5");
    db.awaitShown("sums", "Lag", "{\"0\":0}");

    try (var transactional = broker.producer(Map.of("transactional.id", "sums"))) {
      transactional.initTransactions();
      transactional.beginTransaction();
      transactional.send(new ProducerRecord<>("sums", "1,10")).get();
      transactional.commitTransaction();
      transactional.beginTransaction();
      transactional.send(new ProducerRecord<>("sums", "1,100")).get();
      transactional.abortTransaction();
    }
    db.awaitShown("sums", "Progress", "{\"0\":6}");
    assertThat(db.shown("sums", "Lag")).isEqualTo("{\"0\":0}");
    assertThat(db.rows("SELECT v FROM sums")).containsExactly("15");

    deleteBefore("sums", 7);
    cluster.restart();
    assertThat(db.rows("SELECT v FROM sums")).containsExactly("15");
    send("sums", 0, "1,1000");
    db.awaitRows("SELECT v FROM sums", "1015");
    assertThat(db.shown("sums", "State")).isEqualTo("RUNNING");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyMessageLandsOnceThoughNodesAreKilled(boolean replicates) throws Exception {
    String name = "killed_" + replicates;
    create(name, 3);
    db.execute(job(name, ", 'replicate_mode' = '" + replicates + "'", BEGINNING));
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Integer> sent =
        CompletableFuture.supplyAsync(
            () -> {
              int count = 0;
              for (; !done.get(); count++) {
                var _ = producer.send(new ProducerRecord<>(name, count % 3, null, count + ",1"));
                LockSupport.parkNanos(2_000_000);
              }
              return count;
            },
            Thread.ofPlatform().daemon()::start);
    for (int node : replicates ? List.of(0, 2) : List.of(1, 0)) {
      awaitEveryPartitionMoving(name);
      cluster.node(node).kill();
      awaitEveryPartitionMoving(name);
      cluster.node(node).restart();
    }
    done.set(true);
    long count = sent.join();
    String all = "SELECT count(*), count(DISTINCT k), sum(k) FROM " + name;
    String expected = count + "|" + count + "|" + count * (count - 1) / 2;
    db.awaitRows(all, expected);
    db.execute("STOP ROUTINE LOAD FOR " + name);
    assertThat(db.rows(all)).containsExactly(expected);
  }

  @Test
  void replicateModeFetchesEachMessageOnce() throws Exception {
    create("once", 3);
    for (int k = 0; k < 200_000; k++) {
      var _ = producer.send(new ProducerRecord<>("once", k % 3, null, k + "," + k));
    }
    producer.flush();
    long before = broker.fetchedBytes();
    db.execute(job("once", ", 'replicate_mode' = 'true'", BEGINNING));
    db.awaitRows("SELECT count(*) FROM once", "200000");
    db.execute("PAUSE ROUTINE LOAD FOR once");
    assertThat((double) (broker.fetchedBytes() - before) / (double) broker.storedBytes("once"))
        .isBetween(1.0, 1.1);
  }

  @Test
  void takesUpNewPartitionsAndPausesOnLostOffsets() throws Exception {
    create("grown", 1);
    send("grown", 0, "0,0");
    db.execute(job("grown", "", ", 'property.group.id' = 'monitored'"));
    broker.admin().createPartitions(Map.of("grown", NewPartitions.increaseTo(2))).all().get();
    try (var fresh = broker.producer(Map.of())) {
      fresh.send(new ProducerRecord<>("grown", 1, null, "1,1")).get();
    }
    db.awaitRows("SELECT k FROM grown", "1");
    Database.eventually(
        () ->
            assertThat(
                    broker
                        .admin()
                        .listConsumerGroupOffsets("monitored")
                        .all()
                        .get()
                        .get("monitored"))
                .extractingByKey(new TopicPartition("grown", 1))
                .isNotNull()
                .extracting(OffsetAndMetadata::offset)
                .isEqualTo(1L));

    db.execute("PAUSE ROUTINE LOAD FOR grown");
    send("grown", 0, "2,2", "3,3");
    assertThat(db.shown("grown", "Lag")).isEqualTo("{\"0\":2,\"1\":0}");
    deleteBefore("grown", 2);
    db.execute("RESUME ROUTINE LOAD FOR grown");
    db.awaitShown("grown", "ReasonOfStateChanged", "no longer has the offsets {grown-0=1}");
    db.execute(
        "ALTER ROUTINE LOAD FOR grown"
            + " FROM KAFKA ('kafka_partitions' = '0', 'kafka_offsets' = 'OFFSET_BEGINNING')",
        "RESUME ROUTINE LOAD FOR grown");
    db.awaitRows("SELECT k FROM grown ORDER BY k", "1", "3");
  }

  @Test
  void startsAtATime() throws Exception {
    create("timed", 1);
    ZonedDateTime now = ZonedDateTime.now(ZoneId.of("Asia/Tokyo")).truncatedTo(ChronoUnit.SECONDS);
    for (int age = 2; age >= 0; age--) {
      long millis = now.minusMinutes(age).toInstant().toEpochMilli();
      producer.send(new ProducerRecord<>("timed", 0, millis, null, age + ",0")).get();
    }
    String start = now.minusMinutes(1).toLocalDateTime().toString().replace('T', ' ');
    db.execute(
        job(
            "timed",
            ", 'timezone' = 'Asia/Tokyo'",
            ", 'property.kafka_default_offsets' = '" + start + "'"));
    db.awaitRows("SELECT k FROM timed ORDER BY k", "0", "1");
  }

  @Test
  void logsInOverTlsWithLibrdkafkasSettings() throws Exception {
    create("guarded", 1);
    send("guarded", 0, "1,1");
    String sql =
        job(
                "guarded",
                "",
                BEGINNING
                    + ", 'property.security.protocol' = 'SASL_SSL', 'property.sasl.mechanisms' = 'PLAIN'"
                    + ", 'property.sasl.username' = '%s', 'property.ssl.ca.location' = '%s'"
                        .formatted(KafkaBroker.USER, broker.certificate())
                    + ", 'property.sasl.password' = '%s'")
            .replace(broker.address(), broker.secureAddress());
    assertThatThrownBy(() -> db.execute(sql.formatted("wrong")))
        .hasMessageContaining("Authentication failed");
    db.execute(sql.formatted(KafkaBroker.PASSWORD.replace("\\", "\\\\").replace("'", "''")));
    db.awaitRows("SELECT k FROM guarded", "1");
  }

  @Test
  void refusesASourceThatItCannotUse() throws Exception {
    create("refused", 1);
    Map.of(
            ", 'kafka_partitions' = '0,1'", "has '1'",
            ", 'kafka_partitions' = '0', 'kafka_offsets' = '5'", "from 0 to 0",
            ", 'kafka_offset' = '0'", "no property 'kafka_offset'",
            ", 'property.auto.offset.reset' = 'latest'", "setting 'auto.offset.reset'",
            ", 'property.sasl.login.class' = 'a.B'", "setting 'sasl.login.class'",
            ", 'property.sasl.jaas.config' = 'a.B required;'", "one login module",
            ", 'property.ssl.ca.location' = 'FILE:ca.pem'", "no CREATE FILE")
        .forEach(
            (source, message) ->
                assertThatThrownBy(() -> db.execute(job("refused", "", source)))
                    .hasMessageContaining(message));
    assertThatThrownBy(() -> db.execute(job("refused", "", "").replace("'refused'", "'none'")))
        .hasMessageContaining("no topic 'none'");
  }

  /** No query on the way may see a message twice. */
  private static void awaitEveryPartitionMoving(String table) throws SQLException {
    String latest = db.rows("SELECT coalesce(max(k), 0) + 100 FROM " + table).getFirst();
    Database.eventually(
        () -> {
          String twice = db.rows("SELECT count(*) - count(DISTINCT k) FROM " + table).getFirst();
          if (!twice.equals("0")) {
            throw new IllegalStateException(twice + " rows were counted twice");
          }
          assertThat(db.rows("SELECT DISTINCT k % 3 FROM " + table + " WHERE k > " + latest))
              .hasSize(3);
        });
  }

  private static void create(String name, int partitions) throws SQLException {
    broker.createTopic(name, partitions);
    db.execute("CREATE TABLE " + name + " (k BIGINT, v BIGINT) DISTRIBUTED BY HASH(k) BUCKETS 4");
  }

  private static String job(String name, String properties, String source) {
    return """
        CREATE ROUTINE LOAD %1$s ON %1$s COLUMNS TERMINATED BY ","
        PROPERTIES ("max_batch_interval" = "1"%2$s)
        FROM KAFKA ('kafka_broker_list' = '%4$s', 'kafka_topic' = '%1$s'%3$s)
        """
        .formatted(name, properties, source, broker.address());
  }

  private static void send(String topic, int partition, String... values) throws Exception {
    for (String value : values) {
      producer.send(new ProducerRecord<>(topic, partition, null, value)).get();
    }
  }

  private static void deleteBefore(String topic, long offset) throws Exception {
    broker
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }
}
