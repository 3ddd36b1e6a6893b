package dev.stele.benchmarks;

import dev.stele.streaming.KafkaBroker;
import dev.stele.testing.Folders;
import dev.stele.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "kafka",
    description = "Compares routine load's two modes on three nodes, of which one is killed.",
    sortOptions = false)
final class KafkaBenchmark implements Callable<Integer> {
  private static final int BACKLOG_AT_SCALE_ONE = 2_000_000;
  private static final Duration POLL = Duration.ofMillis(25);
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** One message in so many is timed. It shares no factor with the number of partitions. */
  private static final int SAMPLE_STEP = 101;

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--rate", paramLabel = "N", description = "Messages a second. Default: 20,000.")
  int rate = 20_000;

  @Option(names = "--seconds", paramLabel = "N", description = "Of each stage. Default: 20.")
  int seconds = 20;

  @Override
  public Integer call() throws SQLException, IOException {
    try (KafkaBroker broker = new KafkaBroker()) {
      Map<String, Double> plain = measure(broker, false);
      Map<String, Double> replicated = measure(broker, true);
      Report report = new Report(List.of("", "Default", "Replicate mode"));
      plain.forEach(
          (name, value) ->
              report.add(
                  List.of(
                      name, "%,.2f".formatted(value), "%,.2f".formatted(replicated.get(name)))));
      System.out.printf(
          "%,d JSON messages a second in %d partitions, into three replicas.%n%n",
          rate, Feed.PARTITIONS);
      report.print();
      System.out.printf("%nEach message is there once.%n");
    }
    return 0;
  }

  private Map<String, Double> measure(KafkaBroker broker, boolean replicates)
      throws SQLException, IOException {
    Map<String, Double> figures = new LinkedHashMap<>();
    String topic = "visits_" + replicates;
    Path folder = options.folder("kafka");
    Folders.delete(folder);
    long fetchedBefore = broker.fetchedBytes();
    try (Stele stele = Stele.connect(options.startNodes(folder, 3))) {
      Feed feed = new Feed(broker, topic);
      try (feed) {
        feed.send(options.scaled(BACKLOG_AT_SCALE_ONE));
        long start = System.nanoTime();
        startJob(stele, broker, topic, replicates);
        awaitAll(stele, feed.sent());
        figures.put(
            "Backlog, cold, million rows/s", feed.sent() / Timings.millisSince(start) / 1e3);
        feed.start(rate);
        Duration stage = Duration.ofSeconds(seconds);
        Nodes.pause(stage);
        figures.put("CPU of all nodes, cores", stele.nodes().cpuShare(stage));
        Clients.Times delays = delays(stele, feed, stage);
        figures.put("Until queryable, median ms", delays.quantile(0.5));
        figures.put("Until queryable, p99 ms", delays.quantile(0.99));
        long heap = 0;
        for (ServerProcess server : stele.nodes().servers()) {
          heap += Footprint.liveHeapBytes(server);
        }
        figures.put("Live heap of all nodes, MB", heap / 1e6);
        figures.put("Recovery from kill -9, s", recovery(stele, feed));
      }
      long sent = feed.sent();
      awaitAll(stele, sent);
      stele.execute("STOP ROUTINE LOAD FOR visits");
      stele.expect(
          "SELECT count(*), count(DISTINCT id), sum(id) FROM visits",
          sent,
          sent,
          sent * (sent - 1) / 2);
      figures.put(
          "Bytes fetched, of the topic's",
          (double) (broker.fetchedBytes() - fetchedBefore) / (double) broker.storedBytes(topic));
    }
    Folders.delete(folder);
    return figures;
  }

  private static void startJob(Stele stele, KafkaBroker broker, String topic, boolean replicates)
      throws SQLException {
    stele.execute(
        "CREATE TABLE visits (id BIGINT, visitor BIGINT, url STRING) DUPLICATE KEY(id)"
            + " DISTRIBUTED BY HASH(visitor) BUCKETS 4");
    stele.execute(
        """
        CREATE ROUTINE LOAD visits ON visits PROPERTIES ('format' = 'json', 'replicate_mode' = '%s')
        FROM KAFKA ('kafka_broker_list' = '%s', 'kafka_topic' = '%s',
          'property.kafka_default_offsets' = 'OFFSET_BEGINNING')
        """
            .formatted(replicates, broker.address(), topic));
  }

  /** From the sending of each timed message to the end of the first query that shows it. */
  private static Clients.Times delays(Stele stele, Feed feed, Duration time) throws SQLException {
    long first = feed.sent();
    long start = System.nanoTime();
    Set<Long> seen = new HashSet<>();
    List<Double> millis = new ArrayList<>();
    long last = Long.MAX_VALUE;
    for (long unseen = Math.ceilDiv(first, SAMPLE_STEP) * SAMPLE_STEP; unseen < last; ) {
      String sql =
          "SELECT id FROM visits WHERE id >= %d AND id %% %d = 0".formatted(unseen, SAMPLE_STEP);
      for (String id : stele.query(sql).column("id")) {
        if (seen.add(Long.valueOf(id))) {
          millis.add(feed.ageMillis(Long.parseLong(id)));
        }
      }
      while (seen.contains(unseen)) {
        unseen += SAMPLE_STEP;
      }
      last = System.nanoTime() - start < time.toNanos() ? last : Math.min(last, feed.sent());
      pauseWithin(start);
    }
    return Clients.Times.of(millis);
  }

  /** The seconds until queries show all that was sent up to a second after the kill. */
  private static double recovery(Stele stele, Feed feed) throws SQLException {
    long start = System.nanoTime();
    stele.nodes().servers().getLast().kill();
    Nodes.pause(Duration.ofSeconds(1));
    awaitAll(stele, feed.sent());
    return Timings.millisSince(start) / 1e3;
  }

  private static void awaitAll(Stele stele, long count) throws SQLException {
    long start = System.nanoTime();
    String sql = "SELECT count(*) AS n FROM visits WHERE id < " + count;
    while (Long.parseLong(stele.query(sql).column("n").getFirst()) < count) {
      pauseWithin(start);
    }
  }

  private static void pauseWithin(long start) {
    if (System.nanoTime() - start > PATIENCE.toNanos()) {
      throw new IllegalStateException("Some messages did not arrive in " + PATIENCE);
    }
    Nodes.pause(POLL);
  }
}
