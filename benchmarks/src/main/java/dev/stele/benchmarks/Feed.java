package dev.stele.benchmarks;

import dev.stele.streaming.KafkaBroker;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Numbered JSON messages for a topic, dealt to its partitions in turn. */
final class Feed implements AutoCloseable {
  static final int PARTITIONS = 6;

  private static final Duration TICK = Duration.ofMillis(10);

  private final KafkaProducer<String, String> producer;
  private final String topic;
  private final AtomicLong sent = new AtomicLong();

  /** By the number of its first message, when each burst began to be sent. */
  private final NavigableMap<Long, Long> bursts = new ConcurrentSkipListMap<>();

  private CompletableFuture<Void> loop = CompletableFuture.completedFuture(null);
  private volatile boolean closed;

  Feed(KafkaBroker broker, String topic) {
    broker.createTopic(topic, PARTITIONS);
    this.producer = broker.producer(Map.of("batch.size", 256 << 10));
    this.topic = topic;
  }

  /** How many have been sent, which is also the number of the next. */
  long sent() {
    return sent.get();
  }

  /** How long ago a message was sent. */
  double ageMillis(long id) {
    return Timings.millisSince(Objects.requireNonNull(bursts.floorEntry(id)).getValue());
  }

  /** Returns once the broker has them. */
  void send(int count) {
    burst(count);
    producer.flush();
  }

  /** Sends at this rate until it is closed. */
  void start(int perSecond) {
    long start = System.nanoTime();
    long before = sent();
    Runnable sender =
        () -> {
          while (!closed) {
            burst(before + (long) (Timings.millisSince(start) * perSecond / 1e3) - sent());
            Nodes.pause(TICK);
          }
        };
    loop = CompletableFuture.runAsync(sender, Thread.ofPlatform()::start);
  }

  @Override
  public void close() {
    closed = true;
    loop.join();
    producer.close();
  }

  private void burst(long count) {
    bursts.put(sent(), System.nanoTime());
    for (long id = sent(), end = id + count; id < end; id++) {
      String message =
          "{\"id\":"
              + id
              + ",\"visitor\":"
              + id * 7919 % 1_000_003
              + ",\"url\":\"/products/"
              + id * 31 % 99_991
              + "\"}";
      var _ = producer.send(new ProducerRecord<>(topic, (int) (id % PARTITIONS), null, message));
    }
    sent.addAndGet(count);
  }
}
