package dev.stele.engine.load.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How another thread stops a load, which it can until the commit is handed to the log. */
public interface Interruption {
  Interruption NEVER = () -> {};

  /** Stops a load as soon as any of these would. */
  static Interruption anyOf(List<Interruption> all) {
    List<Interruption> distinct = all.stream().distinct().toList();
    return new Interruption() {
      @Override
      public void check() {
        distinct.forEach(Interruption::check);
      }

      @Override
      public <T> T afterWaiting(Function<Runnable, T> work) {
        return afterWaiting(0, new ArrayList<>(), work);
      }

      private <T> T afterWaiting(int next, List<Runnable> ends, Function<Runnable, T> work) {
        if (next == distinct.size()) {
          return work.apply(() -> ends.forEach(Runnable::run));
        }
        return distinct
            .get(next)
            .afterWaiting(
                end -> {
                  ends.add(end);
                  return afterWaiting(next + 1, ends, work);
                });
      }
    };
  }

  /** Throws if the load is to stop. Any thread may call it. */
  void check();

  /**
   * Runs work that begins by waiting for a lock, and may interrupt that wait if the load is to
   * stop. The work calls the function that it is given once the wait is over, since an interrupt
   * any later could close a file that it reads.
   */
  default <T> T afterWaiting(Function<Runnable, T> work) {
    return work.apply(() -> {});
  }
}
