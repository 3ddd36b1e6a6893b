package dev.stele.engine;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** An engine on a temporary folder and an in-memory log, with a session in the database "test". */
public final class TestEngine implements AutoCloseable {
  private final Path folder;
  private final MemoryLog log = new MemoryLog();
  private final MemoryBudget memory;
  private final int threads;
  private final BiFunction<MemoryLog, Clock, NodeParts> parts;
  private volatile boolean running;
  private Path coldFolder;
  private volatile Engine engine;
  private volatile Session session;

  public TestEngine() {
    this(2);
  }

  public TestEngine(int threads) {
    this(new MemoryBudget(512L << 20), Clock.systemUTC(), threads);
  }

  public TestEngine(MemoryBudget memory, Clock clock) {
    this(memory, clock, 2);
  }

  private TestEngine(MemoryBudget memory, Clock clock, int threads) {
    this(memory, clock, threads, NodeParts::embedded);
  }

  /** The function makes the node's parts at each start. */
  TestEngine(
      MemoryBudget memory,
      Clock clock,
      int threads,
      BiFunction<MemoryLog, Clock, NodeParts> parts) {
    this.parts = parts;
    this.threads = threads;
    this.memory = memory;
    try {
      folder = Files.createTempDirectory("stele");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    open(clock);
  }

  public Engine engine() {
    return engine;
  }

  public Session session() {
    return session;
  }

  public MemoryLog log() {
    return log;
  }

  public Path folder() {
    return folder;
  }

  /** Runs statements in turn, reading any rows to their end, and returns the last result. */
  public Result execute(String... statements) {
    Result result = null;
    for (String sql : statements) {
      result = session.execute(sql);
      if (result instanceof Result.Rows rows) {
        values(rows);
      }
    }
    return result;
  }

  /** Each row as its values' text with "|" between them, such as {@code 1|oak|NULL}. */
  public List<String> rows(String sql) {
    return values((Result.Rows) session.execute(sql)).stream()
        .map(row -> String.join("|", row.stream().map(Literal::text).toList()))
        .toList();
  }

  /** The text of one column, by name, in every row. */
  public List<String> column(String sql, String name) {
    Result.Rows rows = (Result.Rows) session.execute(sql);
    int index = rows.columns().stream().map(column -> column.name()).toList().indexOf(name);
    return values(rows).stream().map(row -> row.get(index).text()).toList();
  }

  /** The error with which the statement fails. */
  public SteleException failure(String sql) {
    try {
      execute(sql);
    } catch (SteleException e) {
      return e;
    }
    throw new AssertionError("Expected this to fail: " + sql);
  }

  /** Reads the rows and closes them. */
  public static List<List<Literal>> values(Result.Rows rows) {
    List<List<Literal>> values = new ArrayList<>();
    try (rows;
        BatchStream stream = rows.open()) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        for (int row = 0; row < batch.size(); row++) {
          List<Literal> literals = new ArrayList<>();
          for (int column = 0; column < batch.columnCount(); column++) {
            literals.add(batch.column(column).literal(row, rows.columns().get(column).type()));
          }
          values.add(literals);
        }
      }
    }
    return values;
  }

  /** Runs each background task once. None runs otherwise. */
  public void runBackgroundWork() {
    engine.background().runOnce();
  }

  /** The files that hold segments. */
  public List<Path> segmentFiles() {
    return walk(folder.resolve("segments")).stream().filter(Files::isRegularFile).toList();
  }

  /** Sets the cold folder for the next restart; null for none. */
  public void setColdFolder(Path folder) {
    coldFolder = folder;
  }

  /** Closes the engine and recovers a new one, with a new session. */
  public void restart(Clock clock) {
    stop();
    open(clock);
  }

  public MemoryBudget memory() {
    return memory;
  }

  boolean isRunning() {
    return running;
  }

  void stop() {
    running = false;
    engine.close();
  }

  @Override
  public void close() {
    engine.close();
    walk(folder).forEach(path -> path.toFile().delete());
  }

  private void open(Clock clock) {
    engine =
        new Engine(
            new DataFolders(folder, coldFolder), parts.apply(log, clock), memory, threads, "");
    running = true;
    session = engine.login("root", "");
    execute("CREATE DATABASE IF NOT EXISTS test", "USE test");
  }

  /** Children come before their folder. */
  private static List<Path> walk(Path root) {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
