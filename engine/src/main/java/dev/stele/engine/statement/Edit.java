package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.Query;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.sql.analyze.AnalyzedEdit;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an UPDATE or a DELETE. It reads its snapshot and commits under the table's commit lock, so
 * each sees all that the one before it did, and none has to fail for another.
 */
record Edit(
    Metadata metadata,
    Loader loader,
    StatementScopes scopes,
    SessionState session,
    @Nullable String defaultLabel,
    Cancellation cancellation) {
  /** What takes no lock, such as ALTER TABLE or an overwrite, can still make an attempt stale. */
  private static final int MAX_ATTEMPTS = 8;

  Result.Count run(String sql, List<Literal> parameters) {
    session.transaction().requireAutoCommit("UPDATE or DELETE");
    for (int attempt = 1; ; attempt++) {
      TableName table = editedTable(sql);
      scopes.rightsOf(session).require(Privilege.LOAD, table);
      try {
        return cancellation.afterWaiting(
            turnCame ->
                loader.exclusively(
                    table,
                    snapshot -> {
                      turnCame.run();
                      StatementScope scope = scopes.open(session, snapshot);
                      return apply((AnalyzedEdit) scope.analyze(sql, parameters), scope);
                    }));
      } catch (SteleException e) {
        if (e.code() != ErrorCode.CONFLICT || attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  List<Result.Count> runEach(String sql, List<List<Literal>> parameterRows) {
    List<Result.Count> counts = new ArrayList<>();
    for (List<Literal> parameters : parameterRows) {
      try {
        counts.add(run(sql, parameters));
      } catch (SteleException e) {
        String place =
            "Row %d of the parameters failed, and those before it have committed: "
                .formatted(counts.size() + 1);
        throw counts.isEmpty() ? e : new SteleException(e.code(), place + e.getMessage(), e);
      }
    }
    return counts;
  }

  private TableName editedTable(String sql) {
    return scopes.open(session, metadata.snapshot()).analyzer().editedTable(sql);
  }

  private Result.Count apply(AnalyzedEdit edit, StatementScope scope) {
    LoadOptions options =
        LoadOptions.DEFAULT.withLabel(edit.label() == null ? defaultLabel : edit.label());
    options =
        edit.columns().isEmpty() ? options.onlyDeletingRows() : options.withColumns(edit.columns());
    try (Load load = loader.begin(scope.snapshot(), edit.table().name(), options, cancellation)) {
      long rows = feed(load, scope.plan(edit.source()));
      // A cancelled stream may simply have ended early.
      cancellation.check();
      if (rows != load.deletedRows()) {
        throw new SteleException(
            ErrorCode.INVALID_STATEMENT,
            "The FROM clause gives a row of %s more than one set of new values. Nothing was changed."
                .formatted(edit.table().name()));
      }
      load.commit();
      return new Result.Count(rows, load.label(), List.of());
    }
  }

  /** Gives the load each row's id and new values, and returns how many rows came. */
  private long feed(Load load, Query source) {
    int width = source.outputs().size() - 1;
    int[] values = IntStream.range(0, width).toArray();
    List<DataType> types = source.outputs().stream().limit(width).map(Variable::type).toList();
    long rows = 0;
    try (BatchStream stream = source.open()) {
      cancellation.watch(stream);
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        cancellation.check();
        load.deleteRows((LongVector) batch.column(width));
        if (width > 0) {
          load.append(batch.project(values), types, rowNames(load.table(), batch));
        }
        rows += batch.size();
      }
    }
    return rows;
  }

  /** An UPDATE's rows come in no order, so an error names one by its key, which leads the batch. */
  private static IntFunction<String> rowNames(TableDescriptor table, Batch batch) {
    List<ColumnDescriptor> key = table.keyColumns();
    return row ->
        IntStream.range(0, key.size())
            .mapToObj(
                i -> key.get(i).name() + " = " + batch.column(i).literal(row, key.get(i).type()))
            .collect(Collectors.joining(", ", "the row with ", ""));
  }
}
