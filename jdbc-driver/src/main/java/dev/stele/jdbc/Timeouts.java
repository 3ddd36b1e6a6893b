package dev.stele.jdbc;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The driver's one timer, whose thread exists only while a timeout is pending. */
final class Timeouts {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Timeouts::daemon);

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(10, TimeUnit.SECONDS);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private Timeouts() {}

  static Future<?> after(int seconds, Runnable action) {
    return TIMER.schedule(action, seconds, TimeUnit.SECONDS);
  }

  static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "stele-jdbc");
    thread.setDaemon(true);
    return thread;
  }
}
