package dev.stele.engine.statement;

import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.engine.TestEngine;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import java.util.List;

/** A load that has taken its rows and has not yet committed. */
public final class OpenLoad {
  private OpenLoad() {}

  /** Begins a load of a query's rows into a table of the database "test". */
  static Load of(TestEngine db, String table, String query) {
    Load load = db.session().beginLoad(TableName.internal("test", table), null, List.of());
    append(db, load, query);
    return load;
  }

  public static void append(TestEngine db, Load load, String query) {
    try (Result.Rows rows = (Result.Rows) db.session().execute(query);
        BatchStream stream = rows.open()) {
      List<DataType> types = rows.columns().stream().map(column -> column.type()).toList();
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        load.append(batch, types, row -> "row " + row);
      }
    }
  }
}
