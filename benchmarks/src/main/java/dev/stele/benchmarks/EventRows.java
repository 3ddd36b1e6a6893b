package dev.stele.benchmarks;

import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;

/** A table of events, and small loads for it that follow from their numbers alone. */
final class EventRows {
  static final String TABLE = "events";
  static final int ROWS_PER_LOAD = 300;

  static final String CREATE_TABLE =
      """
      CREATE TABLE events (
        happened DATETIME, visitor BIGINT, kind VARCHAR(8), amount DECIMAL(9,2), url STRING)
      DUPLICATE KEY(happened) DISTRIBUTED BY HASH(visitor) BUCKETS 4\
      """;

  private static final LocalDateTime START = LocalDateTime.of(2026, 1, 1, 0, 0);
  private static final List<String> KINDS = List.of("view", "click", "search", "cart", "order");

  private EventRows() {}

  /** The events of one second, as tab-separated text. */
  static String of(int load) {
    SplittableRandom random = new SplittableRandom(load);
    String time = START.plusSeconds(load).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < ROWS_PER_LOAD; row++) {
      text.append(time).append('\t').append(random.nextInt(10_000_000));
      text.append('\t').append(KINDS.get(random.nextInt(KINDS.size())));
      text.append('\t').append(random.nextInt(1000)).append('.').append(random.nextInt(10, 100));
      text.append("\t/products/").append(random.nextInt(100_000)).append('\n');
    }
    return text.toString();
  }

  /** Fails unless the table holds as many rows as these loads, and the same visitors. */
  static void verify(Stele stele, List<String> loads) throws SQLException {
    LongSummaryStatistics visitors =
        loads.stream()
            .flatMap(String::lines)
            .mapToLong(line -> Long.parseLong(line.split("\t", -1)[1]))
            .summaryStatistics();
    stele.expect(
        "SELECT count(*), sum(visitor) FROM " + TABLE, visitors.getCount(), visitors.getSum());
  }
}
