package dev.stele.server.cli;

import dev.stele.engine.function.cast.Printable;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Shows on one line of a terminal how much of some files has been read. Thread-safe. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final Duration INTERVAL = Duration.ofMillis(200);
  private static final String CLEAR_LINE = "\r\033[K";

  private final @Nullable PrintStream terminal;
  private final String verb;
  private final long total;
  private long read;
  private long lastDrawn = System.nanoTime();

  /**
   * A bar that is first drawn after a moment.
   *
   * @param terminal null to show nothing
   * @param total the bytes to read; 0 if that is not known
   */
  ProgressBar(@Nullable PrintStream terminal, String verb, long total) {
    this.terminal = terminal;
    this.verb = verb;
    this.total = total;
  }

  InputStream watch(InputStream in) {
    return new ProxyInputStream(in) {
      @Override
      protected void afterRead(int count) {
        advance(Math.max(0, count));
      }
    };
  }

  /** Prints a line of standard error, which the bar does not overwrite. */
  synchronized void warn(String message) {
    close();
    System.err.println(Printable.of("Warning: " + message));
  }

  @Override
  public synchronized void close() {
    if (terminal != null) {
      terminal.print(CLEAR_LINE);
    }
  }

  private synchronized void advance(long bytes) {
    read += bytes;
    if (terminal == null || System.nanoTime() - lastDrawn < INTERVAL.toNanos()) {
      return;
    }
    lastDrawn = System.nanoTime();
    String text = "%s %,d MB".formatted(verb, read / 1_000_000);
    if (total > 0) {
      int filled = (int) (WIDTH * Math.min(read, total) / total);
      text +=
          " [%s%s] %d%%"
              .formatted(
                  "#".repeat(filled),
                  " ".repeat(WIDTH - filled),
                  100 * Math.min(read, total) / total);
    }
    terminal.print(CLEAR_LINE + text);
  }
}
