package dev.stele.engine.storage.background;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Periodic tasks, each on a thread of its own so that a long one delays no other. No task runs
 * beside itself, and none is ever interrupted. Thread-safe.
 */
public final class Scheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private final List<Task> tasks = new ArrayList<>();
  private final List<CompletableFuture<Void>> loops = new ArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  private record Task(String name, Duration pause, Runnable work) {
    synchronized void run() {
      work.run();
    }
  }

  /** Adds a task, before {@link #start}. It pauses for this long after each run. */
  public synchronized void every(String name, Duration pause, Runnable work) {
    tasks.add(new Task(name, pause, work));
  }

  /** Runs each task from now on. One that fails is logged, and runs again after its pause. */
  public synchronized void start() {
    for (Task task : tasks.subList(loops.size(), tasks.size())) {
      Thread.Builder thread = Thread.ofPlatform().daemon().name("stele-" + task.name());
      loops.add(CompletableFuture.runAsync(() -> repeat(task), thread::start));
    }
  }

  /** Runs each task once on this thread, in the order of their adding, and fails if one does. */
  public synchronized void runOnce() {
    tasks.forEach(Task::run);
  }

  /** Waits for the runs in progress. */
  @Override
  public synchronized void close() {
    closed.countDown();
    loops.forEach(CompletableFuture::join);
  }

  private void repeat(Task task) {
    try {
      do {
        try {
          task.run();
        } catch (RuntimeException | OutOfMemoryError e) {
          LOG.warn("The background task '{}' failed, and will run again", task.name(), e);
        }
      } while (!closed.await(task.pause().toNanos(), TimeUnit.NANOSECONDS));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
