package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.JsonFormat;
import dev.stele.engine.load.format.MessageReader;
import dev.stele.engine.load.transform.Intake;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * What the properties and clauses of a routine load job ask for.
 *
 * @param readers makes the reader of a load's messages
 * @param interval the longest that a row waits to be committed, or in replicate mode to be sealed
 * @param mostRows a batch ends once it has so many, or so many bytes
 * @param mostErrors of a window of rows, as a number and as a share
 */
record JobOptions(
    RowOptions rows,
    Function<Intake, MessageReader> readers,
    boolean replicates,
    Duration interval,
    long mostRows,
    long mostBytes,
    long mostErrors,
    double mostErrorShare) {
  private static final long MOST = 1L << 40;

  private static final Set<String> PROPERTIES =
      Set.of(
          "enclose",
          "escape",
          "format",
          "json_root",
          "jsonpaths",
          "load_to_single_tablet",
          "max_batch_interval",
          "max_batch_rows",
          "max_batch_size",
          "max_error_number",
          "max_filter_ratio",
          "partial_columns",
          "read_json_by_line",
          "replicate_mode",
          "strict_mode",
          "strip_outer_array",
          "timezone",
          "trim_double_quotes",
          "unique_key_update_mode");

  /** They tune only Doris's speed, or ask for what Stele always does. */
  private static final Set<String> INERT =
      Set.of("desired_concurrent_number", "fuzzy_parse", "num_as_string", "send_batch_parallelism");

  /** Fails on a property that a job cannot have. */
  static void checkNames(Set<String> properties) {
    for (String name : properties) {
      if (!PROPERTIES.contains(name) && !INERT.contains(name)) {
        throw new SteleException(
            ErrorCode.NOT_SUPPORTED,
            "Routine load does not support the property '%s'. Its properties are %s."
                .formatted(name, String.join(", ", new TreeSet<>(PROPERTIES))));
      }
    }
  }

  static JobOptions of(Map<String, String> values) {
    Options options = Options.ofJob(values);
    boolean replicates = options.flag("replicate_mode", false);
    Optional<Long> count = options.number("max_error_number", 0, MOST);
    double share = options.share("max_filter_ratio");
    // Of the two limits, one that is given alone is the only one.
    boolean shareIsGiven = options.given("max_filter_ratio").isPresent();
    return new JobOptions(
        RowOptions.of(options),
        readers(options),
        replicates,
        Duration.ofSeconds(
            options.number("max_batch_interval", 1, 3600).orElse(replicates ? 10L : 1)),
        options.number("max_batch_rows", 1, MOST).orElse(1_000_000L),
        options.number("max_batch_size", 1, MOST).orElse(100L << 20),
        count.orElse(shareIsGiven ? MOST : 0),
        shareIsGiven ? share : 1);
  }

  boolean allowsErrors() {
    return mostErrors > 0 && mostErrorShare > 0;
  }

  private static Function<Intake, MessageReader> readers(Options options) {
    if (options.choice("format", "csv", "json").equals("json")) {
      JsonFormat json = TextFormats.json(options);
      return intake -> MessageReader.of(json, intake.mapping(json));
    }
    TextFormats.refuseJson(options);
    CsvFormat csv = TextFormats.csv(options);
    return intake -> MessageReader.of(csv, intake.mapping(List.of()));
  }
}
