package dev.stele.server.http;

import dev.stele.api.transaction.TransactionOptions;
import dev.stele.engine.ingest.Options;
import dev.stele.engine.ingest.RowOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the headers of a Stream Load ask for.
 *
 * @param groupCommit only whether the reply says so, since small loads always share commits
 */
record StreamLoadOptions(
    BodyFormat format,
    Compression compression,
    RowOptions rows,
    double maxFilterRatio,
    boolean twoPhase,
    boolean groupCommit,
    Optional<Long> timeoutSeconds) {
  private static final long DEFAULT_TIMEOUT_SECONDS = 600;

  /** Options that Stele cannot vary, with the value that says what it does; empty if none does. */
  private static final Map<String, String> FIXED =
      Map.of(
          "empty_field_as_null", "false",
          "exec_mem_limit", "2147483648",
          "negative", "false",
          "temporary_partitions", "");

  static StreamLoadOptions of(Options headers) {
    FIXED.forEach((name, fixed) -> headers.refuse(name, fixed, "Leave it out."));
    return new StreamLoadOptions(
        BodyFormat.of(headers),
        Compression.of(headers),
        RowOptions.of(headers),
        headers.share("max_filter_ratio"),
        headers.flag("two_phase_commit", false),
        !headers.choice("group_commit", "off_mode", "sync_mode", "async_mode").equals("off_mode"),
        headers.number("timeout", 1, TransactionOptions.MAX_TIMEOUT_SECONDS));
  }

  /** The time in which the body must arrive. */
  Duration bodyTimeout() {
    return Duration.ofSeconds(timeoutSeconds.orElse(DEFAULT_TIMEOUT_SECONDS));
  }

  /** The options of a two-phase load's transaction. */
  TransactionOptions transaction(@Nullable String label) {
    long seconds = timeoutSeconds.orElse(TransactionOptions.DEFAULT.timeoutSeconds());
    return new TransactionOptions(label, seconds, rows.mode(), rows.partitions(), null, null);
  }
}
