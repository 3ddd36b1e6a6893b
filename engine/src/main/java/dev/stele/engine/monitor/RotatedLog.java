package dev.stele.engine.monitor;

import dev.stele.api.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/** Lines in {@code NAME-0.log}. Older ones move to higher numbers, and then go. Thread-safe. */
public final class RotatedLog implements AutoCloseable {
  private static final long FILE_BYTES = 64 << 20;
  private static final int FILES = 10;

  private final FileHandler files;

  public RotatedLog(Path folder, String name) throws IOException {
    String pattern = Files.createDirectories(folder).toString().replace("%", "%%");
    files = new FileHandler(pattern + "/" + name + "-%g.log", FILE_BYTES, FILES, true);
    files.setEncoding("UTF-8");
    files.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord line) {
            return line.getMessage() + "\n";
          }
        });
  }

  public void append(String line) {
    files.publish(new LogRecord(Level.INFO, line));
  }

  /** Appends one line of JSON. */
  public void append(Record fields) {
    append(new String(Json.write(fields), StandardCharsets.UTF_8));
  }

  @Override
  public void close() {
    files.close();
  }
}
