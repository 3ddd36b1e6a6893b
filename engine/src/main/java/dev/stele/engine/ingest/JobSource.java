package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What a job's {@code FROM KAFKA} says of partitions and offsets. */
public record JobSource(Map<String, String> properties) {
  public static final String BROKERS = "kafka_broker_list";
  public static final String TOPIC = "kafka_topic";

  /** Begins the names of the settings of Kafka's client. */
  public static final String CLIENT = "property.";

  public static final String DEFAULT_OFFSETS = CLIENT + "kafka_default_offsets";

  static final String PARTITIONS = "kafka_partitions";
  static final String OFFSETS = "kafka_offsets";

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int MOST_PARTITIONS = 1024;

  public JobSource {
    for (String name : properties.keySet()) {
      if (!name.startsWith(CLIENT) && !Set.of(BROKERS, TOPIC, PARTITIONS, OFFSETS).contains(name)) {
        throw invalid(
            "FROM KAFKA has no property '%s'. A setting of Kafka's client begins with '%s'."
                .formatted(name, CLIENT));
      }
    }
    for (String name : List.of(BROKERS, TOPIC)) {
      if (properties.getOrDefault(name, "").isBlank()) {
        throw invalid("FROM KAFKA needs the property '" + name + "'.");
      }
    }
  }

  String topic() {
    return Objects.requireNonNull(properties.get(TOPIC));
  }

  /** Whether the job takes up every partition that the topic has or gets. */
  boolean followsTopic() {
    return !properties.containsKey(PARTITIONS);
  }

  /** Where each partition starts, as things are now. Times are those of the zone. */
  Map<Integer, Long> startOffsets(Topic topic, ZoneId zone) {
    Set<Integer> existing = topic.partitions(PATIENCE);
    if (existing.isEmpty()) {
      throw invalid("Kafka has no topic '" + topic() + "'.");
    }
    List<Integer> partitions = followsTopic() ? List.copyOf(existing) : named(existing);
    if (partitions.size() > MOST_PARTITIONS) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A job reads at most %d partitions. Name some in %s."
              .formatted(MOST_PARTITIONS, PARTITIONS));
    }
    String otherwise = properties.getOrDefault(DEFAULT_OFFSETS, "OFFSET_END");
    List<String> starts = Collections.nCopies(partitions.size(), otherwise.strip());
    if (properties.containsKey(OFFSETS)) {
      starts = items(OFFSETS);
      if (followsTopic() || starts.size() != partitions.size()) {
        throw invalid(OFFSETS + " needs " + PARTITIONS + ", and one offset for each of them.");
      }
    }
    Map<Integer, Long> first = topic.firstOffsets(Set.copyOf(partitions), PATIENCE);
    Map<Integer, Long> end = topic.endOffsets(Set.copyOf(partitions), PATIENCE);
    Map<Integer, Long> offsets = new HashMap<>();
    for (int i = 0; i < partitions.size(); i++) {
      int partition = partitions.get(i);
      Extent extent =
          new Extent(
              partition,
              Objects.requireNonNull(first.get(partition)),
              Objects.requireNonNull(end.get(partition)));
      offsets.put(partition, extent.find(starts.get(i), topic, zone));
    }
    return offsets;
  }

  private List<Integer> named(Set<Integer> existing) {
    List<Integer> partitions = new ArrayList<>();
    for (String item : items(PARTITIONS)) {
      int number = item.matches("\\d{1,9}") ? Integer.parseInt(item) : -1;
      if (!existing.contains(number) || partitions.contains(number)) {
        throw invalid(
            "%s has '%s', but must name each of its partitions once, from %s."
                .formatted(PARTITIONS, item, new TreeSet<>(existing)));
      }
      partitions.add(number);
    }
    return partitions;
  }

  private List<String> items(String name) {
    return Arrays.stream(properties.getOrDefault(name, "").split(",", -1))
        .map(String::strip)
        .toList();
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_DEFINITION, message);
  }

  private record Extent(int partition, long first, long end) {
    long find(String start, Topic topic, ZoneId zone) {
      if (start.equalsIgnoreCase("OFFSET_BEGINNING")) {
        return first;
      }
      if (start.equalsIgnoreCase("OFFSET_END")) {
        return end;
      }
      if (!start.matches("\\d{1,18}")) {
        return topic.offsetAt(partition, time(start).atZone(zone).toInstant(), PATIENCE);
      }
      long offset = Long.parseLong(start);
      if (offset < first || offset > end) {
        throw invalid(
            "Partition %d cannot start at offset %d: its offsets are from %d to %d."
                .formatted(partition, offset, first, end));
      }
      return offset;
    }

    private static LocalDateTime time(String text) {
      try {
        return LocalDateTime.parse(text.replace(' ', 'T'));
      } catch (DateTimeParseException _) {
        throw invalid(
            "An offset is a number, OFFSET_BEGINNING, OFFSET_END or a time such as 2027-01-31 18:00:00, not '%s'."
                .formatted(text));
      }
    }
  }
}
