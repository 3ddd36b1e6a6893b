package dev.stele.benchmarks;

import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Log lines that follow from their numbers alone, so that the answer to any search is known. */
record LogRows(long count) {
  static final String TABLE = "logs";
  static final String CREATE_TABLE =
      """
      CREATE TABLE logs (
        ts DATETIME NOT NULL,
        line BIGINT NOT NULL,
        service VARCHAR(16) NOT NULL,
        trace_id VARCHAR(32) NOT NULL,
        request_id BIGINT NOT NULL,
        message STRING NOT NULL,
        INDEX by_trace (trace_id) USING INVERTED,
        INDEX by_word (message) USING INVERTED PROPERTIES ("parser" = "english"))
      DUPLICATE KEY (ts)
      DISTRIBUTED BY RANDOM BUCKETS 2
      PROPERTIES ("bloom_filter_columns" = "request_id")""";

  private static final int LINES_PER_ORDER = 4;
  private static final int LINES_PER_SECOND = 200;
  private static final LocalDateTime START = LocalDateTime.of(2026, 1, 1, 0, 0);
  private static final HexFormat HEX = HexFormat.of();
  private static final List<String> SERVICES =
      List.of("gateway", "cart", "checkout", "payments", "stock", "shipping", "mail");
  private static final List<String> EVENTS =
      List.of(
          "accepted by the queue",
          "priced from the catalog",
          "reserved in the warehouse",
          "charged to a stored card",
          "timed out upstream and was retried",
          "handed to the carrier",
          "confirmed by email",
          "rejected with an invalid address");

  LogRows {
    if (count < LINES_PER_ORDER) {
      throw new IllegalArgumentException("--scale is too small: it gives " + count + " rows");
    }
  }

  /** The lines from {@code from} up to {@code to}, with tabs between their fields. */
  byte[] csv(long from, long to) {
    StringBuilder text = new StringBuilder();
    String time = "";
    for (long line = from; line < to; line++) {
      if (line == from || line % LINES_PER_SECOND == 0) {
        LocalDateTime moment = START.plusSeconds(line / LINES_PER_SECOND);
        time = "%tF %<tT".formatted(moment);
      }
      text.append(time).append('\t').append(line).append('\t');
      text.append(pick(SERVICES, requestId(line) >> 8)).append('\t');
      text.append(traceId(line)).append('\t').append(requestId(line)).append('\t');
      text.append(message(line)).append('\n');
    }
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  String message(long line) {
    long noise = requestId(line);
    return "Order " + order(line) + " " + pick(EVENTS, noise) + " after " + noise % 997 + " ms";
  }

  /** A word that the lines of {@link #linesOfOrder} have, and no others. */
  String order(long line) {
    // An odd factor maps distinct ints to distinct ints.
    return "ord" + HEX.toHexDigits((int) (line % orders()) * 0x9E3779B9);
  }

  /** The lines that have the same order as this one, far apart. */
  List<Long> linesOfOrder(long line) {
    return LongStream.iterate(line % orders(), each -> each < count, each -> each + orders())
        .boxed()
        .toList();
  }

  String traceId(long line) {
    return HEX.toHexDigits(scramble(~line)) + HEX.toHexDigits(scramble(line + (1L << 62)));
  }

  long requestId(long line) {
    return scramble(line) >>> 1;
  }

  private long orders() {
    return count / LINES_PER_ORDER;
  }

  private static long scramble(long number) {
    return new SplittableRandom(number).nextLong();
  }

  private static String pick(List<String> choices, long noise) {
    return choices.get(Math.floorMod(noise, choices.size()));
  }
}
