package dev.stele.server.flight;

import dev.stele.engine.exec.ResumableStream;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.BatchStream;
import java.util.List;

/** The rows that a tablet-local query takes from one tablet. */
record TabletRows(Result.QueryRows query, long tablet) implements Result.Rows {
  @Override
  public List<ResultColumn> columns() {
    return query.columns();
  }

  @Override
  public BatchStream open() {
    return query.open(List.of(tablet));
  }

  ResumableStream openAt(long position) {
    return query.open(tablet, position);
  }
}
