package dev.stele.engine.session;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.metadata.LabelState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.statement.Cancellation;
import dev.stele.engine.statement.Result;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A logged-in user, with a current database and settings. Thread-safe; holds no resources. */
public interface Session {
  String user();

  Optional<String> database();

  /** Sets the current database, as USE does. */
  void use(String database);

  /** Changes a setting, as SET does. */
  void set(String name, String value);

  default Result execute(String sql) {
    return execute(sql, List.of());
  }

  /** Runs one statement. A query is only planned here, and runs when its rows are opened. */
  Result execute(String sql, List<Literal> parameters);

  /** Like {@link #execute(String, List)}, for a statement that another thread may cancel. */
  Result execute(String sql, List<Literal> parameters, Cancellation cancellation);

  /** Runs an INSERT once for each row of parameters, all as one load, and counts each run. */
  List<Result.Count> executeBatch(
      String sql, List<List<Literal>> parameterRows, Cancellation cancellation);

  /** Checks a statement without running it. */
  StatementShape describe(String sql);

  /**
   * Begins a load, which the caller closes. Fails with a {@code LabelExistsException} if a load
   * into this table holds or has committed the label.
   *
   * @param label generated if null
   * @param columns the columns that the batches hold; none means all, in the table's order
   */
  Load beginLoad(TableName table, @Nullable String label, List<String> columns);

  LabelState labelState(String database, String label);

  /** The databases and tables as they are now. */
  Snapshot snapshot();
}
