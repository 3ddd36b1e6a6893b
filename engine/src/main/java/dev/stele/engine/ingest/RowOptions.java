package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.transaction.WriteMode;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.transform.Clauses;
import dev.stele.engine.load.transform.FieldPlan;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.sql.parse.ColumnList;
import java.util.List;
import java.util.Optional;

/**
 * What the records of a load become.
 *
 * @param partitions the only partitions that rows may belong to; none for any
 */
public record RowOptions(
    Clauses clauses,
    Optional<String> timeZone,
    List<String> partitions,
    WriteMode mode,
    boolean singleTablet) {
  public static RowOptions of(Options options) {
    String mergeType = options.choice("merge_type", "APPEND", "DELETE", "MERGE");
    if (mergeType.equals("MERGE") != options.given("delete").isPresent()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "The merge_type MERGE and a delete condition go together. Give both, or neither.");
    }
    return new RowOptions(
        clauses(options),
        options.given("timezone"),
        options.names("partitions"),
        mergeType.equals("DELETE") ? WriteMode.KEYS_TO_DELETE : updateMode(options),
        options.flag("load_to_single_tablet", false));
  }

  /** The options of a load that has these fields. */
  public LoadOptions forLoad(TableDescriptor table, FieldPlan fields) {
    LoadOptions asked =
        LoadOptions.DEFAULT
            .withMode(LoadOptions.Mode.of(mode))
            .withSingleTablet(singleTablet)
            .withColumns(fields.columns());
    if (partitions.isEmpty()) {
      return asked;
    }
    List<PartitionDescriptor> named = PartitionRules.choose(table, partitions);
    return asked.intoPartitions(named.stream().map(PartitionDescriptor::id).toList());
  }

  private static Clauses clauses(Options options) {
    ColumnList columns = options.given("columns").map(ColumnList::parse).orElse(ColumnList.EMPTY);
    return new Clauses(
        columns.fields(),
        options.names("hidden_columns"),
        options.given("preceding_filter").map(ColumnList::formula).orElse(null),
        columns.assignments(),
        options.given("where").map(ColumnList::formula).orElse(null),
        options.given("delete").map(ColumnList::formula).orElse(null),
        options.given("function_column.sequence_col").map(ColumnList::name).orElse(null),
        options.flag("strict_mode", true));
  }

  private static WriteMode updateMode(Options options) {
    String mode = options.choice("unique_key_update_mode", "UPSERT", "UPDATE_FIXED_COLUMNS");
    boolean partial = options.flag("partial_columns", false) || !mode.equals("UPSERT");
    return partial ? WriteMode.PARTIAL_ROWS : WriteMode.WHOLE_ROWS;
  }
}
