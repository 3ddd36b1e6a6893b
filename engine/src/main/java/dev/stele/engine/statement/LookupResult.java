package dev.stele.engine.statement;

import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.lookup.FoundRows;
import dev.stele.engine.vector.BatchStream;
import java.util.List;

/** The rows of a key lookup. They are in memory, so they need no lease. */
record LookupResult(FoundRows rows) implements Result.LookedUp {
  @Override
  public List<ResultColumn> columns() {
    return rows.columns();
  }

  @Override
  public BatchStream open() {
    return rows.open();
  }
}
