package dev.stele.engine.ingest;

import dev.stele.engine.MemoryTopic;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.RoutineJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Three nodes, and a job {@code j} that loads their table {@code t}. */
@Timeout(180)
abstract class JobFixture {
  static final String PLAIN = "(k INT, v STRING) DISTRIBUTED BY HASH(k) BUCKETS 3";
  static final String COMMAS = "COLUMNS TERMINATED BY ','";
  static final String FROM =
      " FROM KAFKA ('kafka_broker_list' = 'b', 'kafka_topic' = 'events',"
          + " 'property.kafka_default_offsets' = 'OFFSET_BEGINNING')";

  final TestCluster cluster = new TestCluster(3);
  final MemoryTopic topic = cluster.topic();

  @AfterEach
  void closeCluster() {
    cluster.close();
  }

  TestEngine db() {
    return cluster.node(cluster.running().getFirst());
  }

  void start(String table, String clauses) {
    topic.add(0);
    db().execute("CREATE TABLE t " + table, "CREATE ROUTINE LOAD j ON t " + clauses + FROM);
  }

  String shown(String column) {
    return db().column("SHOW ALL ROUTINE LOAD FOR j", column).getLast();
  }

  List<String> rows() {
    return db().rows("SELECT * FROM t ORDER BY 1, 2");
  }

  void awaitNoLag() {
    cluster.stepUntil(() -> shown("Lag").matches("\\{(\"\\d+\":0,?)+}"));
  }

  void awaitPause() {
    cluster.stepUntil(() -> shown("State").equals("PAUSED"));
  }

  /** Runs a statement that waits for background work. */
  void executeBesideSteps(String sql) {
    CompletableFuture<Void> statement =
        CompletableFuture.runAsync(() -> db().execute(sql), Thread.ofPlatform()::start);
    cluster.stepUntil(statement::isDone);
    statement.join();
  }

  RoutineJob job() {
    return db().session().snapshot().jobs().all().iterator().next();
  }
}
