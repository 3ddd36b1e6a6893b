package dev.stele.server.kafka;

import com.google.protobuf.Message;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.ingest.JobSource;
import dev.stele.engine.ingest.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A topic, through a consumer that joins no group. */
public final class KafkaTopic implements Topic {
  private static final Duration CLOSE_PATIENCE = Duration.ofMillis(500);
  private static final Duration POSITION_PATIENCE = Duration.ofSeconds(5);
  private static final byte[] NO_VALUE = {};

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final String name;
  private final String brokers;
  private final boolean hasGroup;
  private @Nullable TopicPartition assigned;
  private long reported = -1;

  private KafkaTopic(Map<String, String> source) {
    Map<String, Object> settings = ClientSettings.of(source);
    name = source.getOrDefault(JobSource.TOPIC, "");
    brokers = source.getOrDefault(JobSource.BROKERS, "");
    hasGroup = settings.containsKey(ConsumerConfig.GROUP_ID_CONFIG);
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    consumer = call(() -> new KafkaConsumer<>(settings, bytes, bytes));
  }

  /** As {@link Topic.Opener#open}. */
  public static Topic open(Map<String, String> source) {
    return new KafkaTopic(source);
  }

  @Override
  public Set<Integer> partitions(Duration patience) {
    return call(() -> consumer.partitionsFor(name, patience)).stream()
        .map(PartitionInfo::partition)
        .collect(Collectors.toSet());
  }

  @Override
  public Map<Integer, Long> firstOffsets(Set<Integer> partitions, Duration patience) {
    return offsets(partitions, asked -> consumer.beginningOffsets(asked, patience));
  }

  @Override
  public Map<Integer, Long> endOffsets(Set<Integer> partitions, Duration patience) {
    return offsets(partitions, asked -> consumer.endOffsets(asked, patience));
  }

  @Override
  public long offsetAt(int partition, Instant time, Duration patience) {
    TopicPartition asked = new TopicPartition(name, partition);
    // The end is asked first, so that a message which comes in between is not passed over.
    Long end = call(() -> consumer.endOffsets(Set.of(asked), patience)).get(asked);
    long millis = Math.max(0, time.toEpochMilli());
    OffsetAndTimestamp found =
        call(() -> consumer.offsetsForTimes(Map.of(asked, millis), patience)).get(asked);
    return found == null ? Objects.requireNonNull(end) : found.offset();
  }

  @Override
  public void seek(int partition, long offset) {
    TopicPartition wanted = new TopicPartition(name, partition);
    // Seeking drops what has been fetched ahead.
    if (!wanted.equals(assigned) || position() != offset) {
      assigned = wanted;
      consumer.assign(Set.of(wanted));
      consumer.seek(wanted, offset);
    }
  }

  @Override
  public List<Message> poll(Duration patience) {
    List<Message> messages = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> each : call(() -> consumer.poll(patience))) {
      messages.add(new Message(each.offset(), Objects.requireNonNullElse(each.value(), NO_VALUE)));
    }
    return messages;
  }

  @Override
  public long position() {
    return call(() -> consumer.position(assigned, POSITION_PATIENCE));
  }

  @Override
  public void report(long offset) {
    if (hasGroup && assigned != null && offset != reported) {
      reported = offset;
      consumer.commitAsync(Map.of(assigned, new OffsetAndMetadata(offset)), (_, _) -> {});
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(CLOSE_PATIENCE));
  }

  private Map<Integer, Long> offsets(
      Set<Integer> partitions, Function<List<TopicPartition>, Map<TopicPartition, Long>> request) {
    List<TopicPartition> asked =
        partitions.stream().map(number -> new TopicPartition(name, number)).toList();
    return call(() -> request.apply(asked)).entrySet().stream()
        .collect(Collectors.toMap(each -> each.getKey().partition(), Map.Entry::getValue));
  }

  private <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (OffsetOutOfRangeException e) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          ("Kafka no longer has the offsets %s: the messages were deleted before they were loaded,"
                  + " or the topic was made anew. Give the job other kafka_offsets with ALTER ROUTINE LOAD.")
              .formatted(e.offsetOutOfRangePartitions()),
          e);
    } catch (KafkaException e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      String reason = Objects.requireNonNullElse(root.getMessage(), root.toString());
      throw new SteleException(
          codeOf(e, reason),
          "Cannot read the topic '%s' from Kafka at %s: %s".formatted(name, brokers, reason),
          e);
    }
  }

  private static ErrorCode codeOf(KafkaException failure, String reason) {
    return switch (failure) {
      case AuthenticationException _, AuthorizationException _ -> ErrorCode.ACCESS_DENIED;
      case RetriableException _ -> ErrorCode.UNAVAILABLE;
      // The client reports a name that does not resolve as a bad setting.
      default ->
          reason.contains("No resolvable") ? ErrorCode.UNAVAILABLE : ErrorCode.INVALID_DEFINITION;
    };
  }
}
