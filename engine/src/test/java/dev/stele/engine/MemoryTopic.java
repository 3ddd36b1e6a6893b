package dev.stele.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.engine.ingest.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A topic in memory. The tests against a real broker are in the module {@code streaming}. */
public final class MemoryTopic implements Topic.Opener {
  private final Map<Integer, List<String>> partitions = new HashMap<>();

  public synchronized void add(int partition, String... messages) {
    partitions.computeIfAbsent(partition, _ -> new ArrayList<>()).addAll(List.of(messages));
  }

  private synchronized Map<Integer, Long> ends() {
    Map<Integer, Long> ends = new HashMap<>();
    partitions.forEach((number, messages) -> ends.put(number, (long) messages.size()));
    return ends;
  }

  private synchronized List<Topic.Message> from(int partition, long offset) {
    List<String> all = partitions.get(partition);
    return IntStream.range((int) offset, all.size())
        .mapToObj(at -> new Topic.Message(at, all.get(at).getBytes(UTF_8)))
        .toList();
  }

  @Override
  public Topic open(Map<String, String> source) {
    return new Topic() {
      private int partition;
      private long position;

      @Override
      public Set<Integer> partitions(Duration patience) {
        return ends().keySet();
      }

      @Override
      public Map<Integer, Long> firstOffsets(Set<Integer> asked, Duration patience) {
        return asked.stream().collect(Collectors.toMap(number -> number, _ -> 0L));
      }

      @Override
      public Map<Integer, Long> endOffsets(Set<Integer> asked, Duration patience) {
        return ends();
      }

      @Override
      public long offsetAt(int asked, Instant time, Duration patience) {
        throw new UnsupportedOperationException("These messages have no times");
      }

      @Override
      public void seek(int newPartition, long offset) {
        partition = newPartition;
        position = offset;
      }

      @Override
      public List<Message> poll(Duration patience) {
        List<Message> messages = from(partition, position);
        position += messages.size();
        LockSupport.parkNanos(messages.isEmpty() ? Math.min(patience.toNanos(), 5_000_000) : 0);
        return messages;
      }

      @Override
      public long position() {
        return position;
      }

      @Override
      public void report(long offset) {}

      @Override
      public void close() {}
    };
  }
}
