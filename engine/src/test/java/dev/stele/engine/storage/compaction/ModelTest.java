package dev.stele.engine.storage.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.engine.TestEngine;
import dev.stele.engine.statement.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random changes, compactions and restarts on every key model, beside readers and background work,
 * against {@link ModelTable}. Run it for longer with -Dstele.model.seeds=100, -Dstele.model.steps
 * and -Dstele.model.first.
 */
class ModelTest {
  private static final int STEPS = Integer.getInteger("stele.model.steps", 150);

  private final Node node = new Node();
  private final List<Tracked> tables =
      Arrays.stream(ModelTable.Kind.values()).map(ModelTable::new).map(Tracked::new).toList();

  /** Only a restart takes the write lock. */
  private final ReadWriteLock running = new ReentrantReadWriteLock(true);

  private final List<Companion> companions = new ArrayList<>();
  private volatile boolean finished;

  /** A model, and what it held after each change. The last change may not have committed yet. */
  private static final class Tracked {
    final ModelTable model;
    final List<List<String>> history = new CopyOnWriteArrayList<>(List.of(List.of()));
    volatile int committed;

    Tracked(ModelTable model) {
      this.model = model;
    }
  }

  /** A thread that is given a turn as each change begins, so that it runs beside the change. */
  private record Companion(Semaphore turns, CompletableFuture<Void> outcome) {}

  static LongStream seeds() {
    long first = Long.getLong("stele.model.first", 1);
    return LongStream.range(first, first + Long.getLong("stele.model.seeds", 2));
  }

  @AfterEach
  void close() {
    stopCompanions();
    CompletableFuture.allOf(
            companions.stream().map(Companion::outcome).toArray(CompletableFuture[]::new))
        .handle((_, _) -> true)
        .join();
    node.close();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyReadMatchesTheModel(long seed) {
    Random random = new Random(seed);
    RandomChanges changes = new RandomChanges(random);
    tables.forEach(table -> node.db.execute(changes.create(table.model)));
    accompany(new Reader(new Random(random.nextLong()))::read);
    accompany(new Reader(new Random(random.nextLong()))::read);
    Random pauses = new Random(random.nextLong());
    accompany(
        () -> {
          node.clock.advance(Duration.ofMillis(pauses.nextInt(600)));
          node.db.runBackgroundWork();
        });

    for (int step = 0; step < STEPS; step++) {
      Tracked table = tables.get(random.nextInt(tables.size()));
      int draw = random.nextInt(100);
      if (draw < 2) {
        restart(random.nextBoolean());
      } else if (draw < 14) {
        node.clock.atNextReading(() -> change(table, changes, 3));
        node.compact(table.model.name());
      } else {
        change(table, changes, 1);
      }
      assertThat(rows(query(table, "")))
          .as("%s after step %d", table.model.name(), step)
          .isEqualTo(table.history.getLast());
    }

    stopCompanions();
    companions.forEach(companion -> companion.outcome().join());
    node.settle();
    node.assertNothingIsLeftOver();
    for (Tracked table : tables) {
      assertThat(rows(query(table, ""))).isEqualTo(table.history.getLast());
      node.db.execute("DROP TABLE " + table.model.name() + " FORCE");
    }
    node.db.runBackgroundWork();
    assertThat(node.db.segmentFiles()).isEmpty();
  }

  private void change(Tracked table, RandomChanges changes, int times) {
    for (int i = 0; i < times; i++) {
      List<String> statements = changes.next(table.model);
      table.history.add(table.model.contents());
      companions.stream()
          .filter(companion -> companion.turns().availablePermits() < 2)
          .forEach(companion -> companion.turns().release(2));
      node.db.execute(statements.toArray(String[]::new));
      table.committed = table.history.size() - 1;
    }
  }

  private void restart(boolean fromCheckpoint) {
    running.writeLock().lock();
    try {
      if (fromCheckpoint) {
        node.db.log().checkpoint();
      }
      node.db.restart(node.clock);
      node.assertNothingIsLeftOver();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      running.writeLock().unlock();
    }
  }

  private void accompany(Runnable work) {
    Semaphore turns = new Semaphore(0);
    Runnable loop =
        () -> {
          for (turns.acquireUninterruptibly(); !finished; turns.acquireUninterruptibly()) {
            running.readLock().lock();
            try {
              work.run();
            } finally {
              running.readLock().unlock();
            }
          }
        };
    companions.add(
        new Companion(turns, CompletableFuture.runAsync(loop, Thread.ofPlatform()::start)));
  }

  private void stopCompanions() {
    finished = true;
    companions.forEach(companion -> companion.turns().release());
  }

  private Result.Rows query(Tracked table, String where) {
    return (Result.Rows) node.db.session().execute("SELECT * FROM " + table.model.name() + where);
  }

  private static List<String> rows(Result.Rows result) {
    return TestEngine.values(result).stream()
        .map(row -> row.stream().map(Literal::text).collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  private final class Reader {
    private final Random random;

    /** By table, the earliest state that this reader can have seen last. */
    private final int[] seen = new int[tables.size()];

    Reader(Random random) {
      this.random = random;
    }

    /** The result must be that of a state between the query's start and its end. */
    void read() {
      int index = random.nextInt(tables.size());
      Tracked table = tables.get(index);
      int column = random.nextInt(3);
      String value = Integer.toString(random.nextInt(10));
      String where = List.of(" WHERE k = " + value, "", " WHERE v = " + value).get(column);
      Predicate<String> wanted =
          row -> where.isEmpty() || row.split("\\|", -1)[column].equals(value);

      int state = Math.max(seen[index], table.committed);
      Result.Rows planned = query(table, where);
      int last = table.history.size() - 1;
      if (random.nextInt(4) == 0) {
        // Whatever the query is about to read may be compacted away first.
        node.db.runBackgroundWork();
      }
      List<String> actual = rows(planned);
      while (state < last
          && !table.history.get(state).stream().filter(wanted).toList().equals(actual)) {
        state++;
      }
      assertThat(actual)
          .as("%s%s at change %d", table.model.name(), where, state)
          .isEqualTo(table.history.get(state).stream().filter(wanted).toList());
      seen[index] = state;
    }
  }
}
