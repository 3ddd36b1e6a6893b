package dev.stele.server.http;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.transaction.WriteMode;
import dev.stele.engine.load.transform.Clauses;
import dev.stele.engine.sql.parse.ColumnList;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the headers of a Stream Load ask for.
 *
 * @param partitions the only partitions that rows may belong to; none for any
 * @param groupCommit only whether the reply says so, since small loads always share commits
 */
record StreamLoadOptions(
    BodyFormat format,
    Compression compression,
    Clauses clauses,
    double maxFilterRatio,
    Optional<String> timeZone,
    List<String> partitions,
    WriteMode mode,
    boolean singleTablet,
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

  static StreamLoadOptions of(Headers headers) {
    FIXED.forEach((name, fixed) -> headers.refuse(name, fixed, "Leave it out."));
    String mergeType = headers.choice("merge_type", "APPEND", "DELETE", "MERGE");
    if (mergeType.equals("MERGE") != headers.given("delete").isPresent()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "The headers merge_type: MERGE and delete go together. Give both, or neither.");
    }
    return new StreamLoadOptions(
        BodyFormat.of(headers),
        Compression.of(headers),
        clauses(headers),
        headers.share("max_filter_ratio"),
        headers.given("timezone"),
        headers.names("partitions"),
        mergeType.equals("DELETE") ? WriteMode.KEYS_TO_DELETE : updateMode(headers),
        headers.flag("load_to_single_tablet", false),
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
    return new TransactionOptions(label, seconds, mode, partitions, null, null);
  }

  private static Clauses clauses(Headers headers) {
    ColumnList columns = headers.given("columns").map(ColumnList::parse).orElse(ColumnList.EMPTY);
    return new Clauses(
        columns.fields(),
        headers.names("hidden_columns"),
        columns.assignments(),
        headers.given("where").map(ColumnList::formula).orElse(null),
        headers.given("delete").map(ColumnList::formula).orElse(null),
        headers.given("function_column.sequence_col").map(ColumnList::name).orElse(null),
        headers.flag("strict_mode", true));
  }

  private static WriteMode updateMode(Headers headers) {
    String mode = headers.choice("unique_key_update_mode", "UPSERT", "UPDATE_FIXED_COLUMNS");
    boolean partial = headers.flag("partial_columns", false) || !mode.equals("UPSERT");
    return partial ? WriteMode.PARTIAL_ROWS : WriteMode.WHOLE_ROWS;
  }
}
