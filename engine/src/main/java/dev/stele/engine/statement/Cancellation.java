package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.commit.Interruption;
import dev.stele.engine.vector.BatchStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets another thread stop one write. It has no effect once the log has the commit. */
public final class Cancellation implements Interruption {
  private @Nullable SteleException cancelled;
  private @Nullable BatchStream source;
  private @Nullable Thread waiter;

  /** Makes the statement fail with CANCELLED and change nothing. */
  public void cancel() {
    cancel(new SteleException(ErrorCode.CANCELLED, "The statement was cancelled"));
  }

  void cancel(SteleException cause) {
    BatchStream running;
    synchronized (this) {
      cancelled = cause;
      running = source;
      if (waiter != null) {
        waiter.interrupt();
      }
    }
    if (running != null) {
      running.close();
    }
  }

  /** Names the stream that a cancellation closes, to wake its reader. */
  public synchronized void watch(BatchStream stream) {
    source = stream;
    check();
  }

  @Override
  public <T> T afterWaiting(Function<Runnable, T> work) {
    synchronized (this) {
      check();
      waiter = Thread.currentThread();
    }
    try {
      return work.apply(this::endWait);
    } finally {
      endWait();
    }
  }

  private synchronized void endWait() {
    if (waiter != null) {
      waiter = null;
      if (cancelled != null) {
        var _ = Thread.interrupted();
        check();
      }
    }
  }

  @Override
  public synchronized void check() {
    if (cancelled != null) {
      throw cancelled;
    }
  }
}
