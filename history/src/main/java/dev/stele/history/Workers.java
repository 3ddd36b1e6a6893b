package dev.stele.history;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Threads that each repeat an operation, with random numbers of their own. */
public final class Workers {
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("stele.faults.patience", 120));
  private static final long POLL_NANOS = 3_000_000;

  private final Random seeds;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private volatile boolean stopping;

  public Workers(long seed) {
    seeds = new Random(seed);
  }

  /** Waits for a condition, and fails if it does not come to hold in two minutes, by default. */
  public static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    for (long pause = POLL_NANOS; !condition.getAsBoolean(); pause += pause / 16) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("Waited in vain until " + what);
      }
      LockSupport.parkNanos(Math.min(pause, 100 * POLL_NANOS));
    }
  }

  /** Starts a worker, which rests for up to so long after each run. It ends if one throws. */
  public void start(String name, Duration rest, Consumer<Random> operation) {
    Random random = new Random(seeds.nextLong());
    once(
        name,
        () -> {
          while (!stopping) {
            operation.accept(random);
            LockSupport.parkNanos(random.nextLong(rest.toNanos()));
          }
        });
  }

  /** Runs an operation beside the caller. */
  public Thread once(String name, Runnable operation) {
    Thread thread = new Thread(operation, name);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((ended, failure) -> failures.add(failure));
    thread.start();
    threads.removeIf(other -> !other.isAlive());
    threads.add(thread);
    return thread;
  }

  /** Fails if an operation has. */
  public void check() {
    if (!failures.isEmpty()) {
      throw new AssertionError("A worker failed: " + failures.get(0), failures.get(0));
    }
  }

  /** Has each worker end after its present operation, without waiting for that. */
  public void dismiss() {
    stopping = true;
  }

  /** Lets the operations that are under way finish. */
  public void stop() {
    dismiss();
    await("the workers have finished", () -> threads.stream().noneMatch(Thread::isAlive));
    check();
  }
}
