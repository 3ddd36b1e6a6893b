package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Values;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.Query;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.RowConverter;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.source.external.ExternalWrite;
import dev.stele.engine.sql.analyze.AnalyzedInsert;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Feeds the rows of one or more plans to a load, or out of Stele. Constant rows skip the planner.
 */
final class Insert {
  private final Appender appender;
  private final Runnable committer;
  private final @Nullable String label;
  private final Function<Plan, Query> planner;
  private final Cancellation cancellation;

  /** Constant rows wait here, so that many runs of one row each make full batches. */
  private final List<List<Literal>> pending = new ArrayList<>();

  private List<DataType> pendingTypes = List.of();
  private long appended;

  /** Converts a batch to the target's types, and writes it. */
  interface Appender {
    void append(Batch batch, List<DataType> types, IntFunction<String> rowName);
  }

  Insert(Load load, Function<Plan, Query> planner, Cancellation cancellation) {
    this(load::append, load::commit, load.label(), planner, cancellation);
  }

  Insert(
      Appender appender,
      Runnable committer,
      @Nullable String label,
      Function<Plan, Query> planner,
      Cancellation cancellation) {
    this.appender = appender;
    this.committer = committer;
    this.label = label;
    this.planner = planner;
    this.cancellation = cancellation;
  }

  /**
   * Writes outside Stele, with the conversions and checks of a load.
   *
   * @param columns those that the plans fill; none means all
   */
  static Insert into(
      ExternalWrite write,
      TableName name,
      List<String> columns,
      StatementScope scope,
      Cancellation cancellation) {
    ZonedDateTime now = scope.facts().now();
    List<ColumnDescriptor> stored =
        write.columns().stream().map(column -> column.inZone(now.getZone())).toList();
    RowConverter converter =
        new RowConverter(TableDescriptor.ofColumns(name, stored), columns, now.toLocalDateTime());
    return new Insert(
        (batch, types, rowName) -> write.append(converter.convert(batch, types, rowName)),
        write::commit,
        null,
        scope::plan,
        cancellation);
  }

  /** Writes outside Stele the very columns that the plans give. */
  static Insert verbatim(ExternalWrite write, StatementScope scope, Cancellation cancellation) {
    return new Insert(
        (batch, _, _) -> write.append(batch), write::commit, null, scope::plan, cancellation);
  }

  static LoadOptions options(AnalyzedInsert insert, StatementScope scope) {
    LoadOptions options =
        LoadOptions.DEFAULT.withColumns(insert.columns()).inZone(scope.facts().zone());
    List<Long> partitionIds = insert.partitionIds();
    if (insert.overwrite()) {
      return partitionIds.isEmpty()
          ? options.overwritingTable()
          : options.overwriting(partitionIds);
    }
    boolean partial =
        scope.settings().get(Setting.ENABLE_UNIQUE_KEY_PARTIAL_UPDATE)
            && scope.snapshot().table(insert.table()).descriptor().keyModel() == KeyModel.UNIQUE;
    options = options.withPartial(partial);
    return partitionIds.isEmpty() ? options : options.intoPartitions(partitionIds);
  }

  /** Adds the rows of each, and commits. */
  List<Result.Count> run(List<AnalyzedInsert> inserts) {
    List<Result.Count> counts = new ArrayList<>();
    inserts.forEach(each -> counts.add(add(each.source())));
    commit();
    return counts;
  }

  /** The count holds only if the commit succeeds. */
  Result.Count add(Plan source) {
    List<DataType> types = source.outputs().stream().map(Variable::type).toList();
    if (!(source instanceof Values) || !types.equals(pendingTypes)) {
      flush();
    }
    long rows;
    if (source instanceof Values values) {
      pendingTypes = types;
      pending.addAll(values.rows());
      rows = values.rows().size();
    } else {
      rows = drain(planner.apply(source).open(), types);
    }
    return new Result.Count(rows, label, List.of());
  }

  void commit() {
    flush();
    // A cancelled stream may simply have ended early.
    cancellation.check();
    committer.run();
  }

  private void flush() {
    drain(new LiteralStream(pendingTypes, pending), pendingTypes);
    pending.clear();
  }

  private long drain(BatchStream stream, List<DataType> types) {
    long before = appended;
    try (stream) {
      cancellation.watch(stream);
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        cancellation.check();
        long first = appended + 1;
        appender.append(batch, types, row -> "row " + (first + row));
        appended += batch.size();
      }
    }
    return appended - before;
  }
}
