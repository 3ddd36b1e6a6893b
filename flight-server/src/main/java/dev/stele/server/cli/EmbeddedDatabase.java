package dev.stele.server.cli;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.UpdateCount;
import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.Cancellation;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.server.LocalEngine;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An engine in this process, which opens no port. */
final class EmbeddedDatabase implements Database {
  private final Engine engine;
  private final Session session;
  private volatile Cancellation running = new Cancellation();

  private EmbeddedDatabase(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
  }

  static EmbeddedDatabase open(DataFolders folders, String user, String password) {
    Engine engine = LocalEngine.open(folders, password);
    try {
      return new EmbeddedDatabase(engine, engine.login(user, password));
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  @Override
  public Optional<UpdateCount> execute(String sql, RowPrinter printer) throws IOException {
    running = new Cancellation();
    return switch (session.execute(sql, List.of(), running)) {
      case Result.Count count ->
          Optional.of(new UpdateCount(count.rows(), count.label(), count.warnings()));
      case Result.Rows rows -> {
        try (rows) {
          print(rows, printer);
        }
        yield Optional.empty();
      }
    };
  }

  @Override
  public void execute(String sql) {
    var _ = session.execute(sql);
  }

  @Override
  public void cancel() {
    running.cancel();
  }

  @Override
  public Optional<String> currentDatabase() {
    return session.database();
  }

  @Override
  public TableDescriptor table(TableName name) {
    return session.snapshot().table(name).descriptor();
  }

  @Override
  public UpdateCount load(
      TableDescriptor table,
      @Nullable String label,
      List<ColumnDescriptor> columns,
      RowSource source) {
    List<String> names = columns.stream().map(ColumnDescriptor::name).toList();
    try (Load load = session.beginLoad(table.name(), label, names)) {
      source.readInto(RowSink.into(load), LocalEngine.threads());
      return new UpdateCount(load.commit(), load.label(), List.of());
    }
  }

  @Override
  public void close() {
    engine.close();
  }

  private void print(Result.Rows rows, RowPrinter printer) throws IOException {
    List<ResultColumn> columns = rows.columns();
    List<DataType> types = columns.stream().map(ResultColumn::type).toList();
    try (BatchStream batches = rows.open()) {
      running.watch(batches);
      Batch batch = batches.next();
      printer.begin(columns.stream().map(ResultColumn::name).toList());
      for (; batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          printer.row(batch.literals(row, types));
        }
      }
      running.check();
      printer.end();
    }
  }
}
