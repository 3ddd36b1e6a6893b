package dev.stele.engine.load.merge;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Shares work between the calling thread and a few others. */
final class Workers {
  private Workers() {}

  /** Stops at the first failure, and returns or throws only once no thread is at work any more. */
  static <T> void forEach(Collection<T> items, int threads, Consumer<T> work) {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    Queue<SteleException> failures = new ConcurrentLinkedQueue<>();
    Runnable worker =
        () -> {
          try {
            for (T item = waiting.poll(); item != null; item = waiting.poll()) {
              work.accept(item);
            }
          } catch (RuntimeException | Error e) {
            waiting.clear();
            failures.add(SteleException.from(e));
          }
        };
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int i = 1; i < Math.min(threads, items.size()); i++) {
      others.add(
          CompletableFuture.runAsync(
              worker, Thread.ofPlatform().daemon().name("stele-merge")::start));
    }
    worker.run();
    others.forEach(CompletableFuture::join);
    if (!failures.isEmpty()) {
      // A writer that has failed for one thread cancels the others, which is no cause.
      throw failures.stream()
          .filter(failure -> failure.code() != ErrorCode.CANCELLED)
          .findFirst()
          .orElseGet(failures::remove);
    }
  }
}
