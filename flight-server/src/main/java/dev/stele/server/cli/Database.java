package dev.stele.server.cli;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.client.UpdateCount;
import dev.stele.engine.load.format.RowSink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session on a server, or on an engine in this process. */
sealed interface Database extends AutoCloseable permits RemoteDatabase, EmbeddedDatabase {
  /** Gives a load its rows. */
  interface RowSource {
    /** Appends every row, from at most this many threads. */
    void readInto(RowSink sink, int threads);

    /** Whether {@link #readInto} may be called again, and then gives the same rows. */
    default boolean isReplayable() {
      return false;
    }
  }

  /** Runs a statement, and either prints its rows or returns its count. */
  Optional<UpdateCount> execute(String sql, RowPrinter printer) throws IOException;

  /** Runs a statement that gives no rows. */
  void execute(String sql);

  /**
   * Stops the statement whose rows are to be printed, if one is running. Any thread may call it.
   */
  void cancel();

  Optional<String> currentDatabase();

  TableDescriptor table(TableName name);

  /** Loads all of the source's rows, or none. */
  UpdateCount load(
      TableDescriptor table,
      @Nullable String label,
      List<ColumnDescriptor> columns,
      RowSource source);

  @Override
  void close();
}
