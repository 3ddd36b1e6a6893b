package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A connection to a Kafka topic, for one thread. A call fails with UNAVAILABLE if trying again may
 * help. It sees only the messages of committed transactions.
 */
public interface Topic extends AutoCloseable {
  /** Opens topics. */
  interface Opener {
    /** That of a node that has no network. */
    Opener NONE =
        _ -> {
          throw new SteleException(ErrorCode.UNAVAILABLE, "Only a server connects to Kafka.");
        };

    /** Takes the properties of a job's {@code FROM KAFKA}, and fails on one that it cannot use. */
    Topic open(Map<String, String> source);
  }

  /** A message. One that has no value has an empty one. */
  @SuppressWarnings("ArrayRecordComponent") // The array is handed over, and never compared.
  record Message(long offset, byte[] value) {}

  /** None if the topic does not exist. */
  Set<Integer> partitions(Duration patience);

  Map<Integer, Long> firstOffsets(Set<Integer> partitions, Duration patience);

  /** Where a consumer that had read all that it can would be. */
  Map<Integer, Long> endOffsets(Set<Integer> partitions, Duration patience);

  /** The offset of the first message from this time on, or else the end. */
  long offsetAt(int partition, Instant time, Duration patience);

  /** Chooses what {@link #poll} reads. */
  void seek(int partition, long offset);

  /** The next messages, or none once the time is up. Fails if the topic no longer has them. */
  List<Message> poll(Duration patience);

  /** The offset of the next message, which also moves past those that {@link #poll} leaves out. */
  long position();

  /** Tells the job's consumer group, if it has one, how far it has come. Only monitors use that. */
  void report(long offset);

  @Override
  void close();
}
