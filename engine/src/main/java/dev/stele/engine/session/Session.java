package dev.stele.engine.session;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.metadata.LabelState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.statement.Description;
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

  /** Checks a statement without running it. */
  Description describe(String sql);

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
