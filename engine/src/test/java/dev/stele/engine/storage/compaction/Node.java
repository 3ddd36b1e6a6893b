package dev.stele.engine.storage.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.table.TableName;
import dev.stele.engine.TestEngine;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.replication.LeftOvers;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An engine whose clock and background work a test drives. */
final class Node implements AutoCloseable {
  final ManualClock clock = new ManualClock();
  final MemoryBudget memory;
  final TestEngine db;

  Node() {
    this(256 << 20);
  }

  Node(long memoryBytes) {
    memory = new MemoryBudget(memoryBytes);
    db = new TestEngine(memory, clock);
  }

  static TableName name(String table) {
    return new TableName(TableName.INTERNAL, "test", table);
  }

  /** Loads the rows that a function makes of the numbers in a range. */
  void insert(String table, int from, int to, IntFunction<String> values) {
    db.execute(
        IntStream.range(from, to)
            .mapToObj(values)
            .collect(Collectors.joining("),(", "INSERT INTO " + table + " VALUES (", ")")));
  }

  void compact(String table) {
    db.engine().compactor().compact(name(table));
  }

  /** Lets time pass with no writes, and does the work that falls due. */
  void settle() {
    db.runBackgroundWork();
    clock.advance(Duration.ofMinutes(1));
    db.runBackgroundWork();
  }

  TableState state(String table) {
    return db.session().snapshot().table(name(table));
  }

  List<SegmentRef> segments(String table) {
    return state(table).segments().toList();
  }

  long fileBytes() {
    return db.segmentFiles().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  void assertNothingIsLeftOver() {
    assertThat(LeftOvers.on(db)).isEmpty();
    assertThat(memory.reserved()).isZero();
  }

  @Override
  public void close() {
    db.close();
  }
}
