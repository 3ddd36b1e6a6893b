package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.Cancellation;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement. Its timeout bounds each wait for the server, and not a slow reader. */
final class Execution {
  private final Cancellation cancellation = new Cancellation();
  private final int timeoutSeconds;
  private volatile boolean timedOut;

  Execution(int timeoutSeconds) {
    this.timeoutSeconds = timeoutSeconds;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  <T extends @Nullable Object> T await(Supplier<T> work) throws SQLException {
    Future<?> alarm = timeoutSeconds == 0 ? null : Timeouts.after(timeoutSeconds, this::timeOut);
    try {
      return work.get();
    } catch (SteleException e) {
      if (timedOut && e.code() == ErrorCode.CANCELLED) {
        throw new SQLTimeoutException(
            "The statement was stopped by its timeout of " + timeoutSeconds + " s",
            e.code().sqlState(),
            e);
      }
      throw SqlErrors.of(e);
    } finally {
      if (alarm != null) {
        alarm.cancel(false);
      }
    }
  }

  private void timeOut() {
    timedOut = true;
    cancellation.cancel();
  }
}
