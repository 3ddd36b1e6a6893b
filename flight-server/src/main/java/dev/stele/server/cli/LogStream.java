package dev.stele.server.cli;

import dev.stele.engine.monitor.RotatedLog;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Passes what is printed on to a log, a line at a time. A PrintStream makes it thread-safe. */
final class LogStream extends OutputStream {
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final RotatedLog log;

  LogStream(RotatedLog log) {
    this.log = log;
  }

  @Override
  public void write(int next) {
    if (next == '\n') {
      log.append(line.toString(StandardCharsets.UTF_8));
      line.reset();
    } else {
      line.write(next);
    }
  }
}
