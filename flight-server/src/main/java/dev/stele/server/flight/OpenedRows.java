package dev.stele.server.flight;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.Constants;
import dev.stele.engine.vector.Scratch;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows that a function opens. */
record OpenedRows(List<ResultColumn> columns, Supplier<BatchStream> opener) implements Result.Rows {
  static final List<ResultColumn> COUNT_COLUMNS =
      List.of(
          new ResultColumn("rows", DataType.BIGINT, false),
          new ResultColumn("label", DataType.STRING, true));

  /** A result as rows: a count becomes one row, so reading it never runs the statement again. */
  static Result.Rows of(Result result) {
    return switch (result) {
      case Result.Rows rows -> rows;
      case Result.Count count -> new OpenedRows(COUNT_COLUMNS, () -> new CountRow(count));
    };
  }

  @Override
  public BatchStream open() {
    return opener.get();
  }

  private static final class CountRow implements BatchStream {
    private final AtomicReference<@Nullable Batch> row;

    CountRow(Result.Count count) {
      Literal label = new Literal(DataType.STRING, count.label());
      row =
          new AtomicReference<>(
              Batch.of(
                  1,
                  List.of(
                      Constants.repeat(Literal.of(count.rows()), 1), Constants.repeat(label, 1)),
                  new Scratch()));
    }

    @Override
    public @Nullable Batch next() {
      return row.getAndSet(null);
    }

    @Override
    public void close() {
      row.set(null);
    }
  }
}
