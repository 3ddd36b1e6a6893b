package dev.stele.history;

import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The events of a run in words, by time. Times are microseconds, and unique. Thread-safe. */
public final class Journal {
  private static final int LINES_AT_EACH_END = 25;

  private final long origin = System.nanoTime();
  private final NavigableMap<Long, String> lines = new TreeMap<>();
  private long last;

  /** A time after all that were given before. */
  public synchronized long now() {
    last = Math.max(last + 1, (System.nanoTime() - origin) / 1000);
    return last;
  }

  /** Notes an event, and returns its time. */
  public synchronized long note(String event) {
    long time = now();
    lines.put(time, event);
    return time;
  }

  /** The events between two times, without the middle if they are many. */
  public synchronized String between(long from, long to) {
    List<String> all =
        lines.subMap(from, true, to, true).entrySet().stream()
            .map(line -> "  " + time(line.getKey()) + " " + line.getValue() + "\n")
            .collect(Collectors.toList());
    if (all.size() > 2 * LINES_AT_EACH_END) {
      all.subList(LINES_AT_EACH_END, all.size() - LINES_AT_EACH_END).clear();
      all.add(LINES_AT_EACH_END, "  ...\n");
    }
    return String.join("", all);
  }

  /** Every event, a line each. */
  public synchronized List<String> all() {
    return lines.entrySet().stream().map(it -> time(it.getKey()) + " " + it.getValue()).toList();
  }

  static String time(long micros) {
    return String.format(Locale.ROOT, "%.3fs", micros / 1e6);
  }
}
