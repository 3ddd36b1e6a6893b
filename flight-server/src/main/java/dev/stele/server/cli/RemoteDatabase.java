package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.Cancellation;
import dev.stele.client.LoadSource;
import dev.stele.client.LoadStream;
import dev.stele.client.Rows;
import dev.stele.client.StatementResult;
import dev.stele.client.SteleClient;
import dev.stele.client.UpdateCount;
import dev.stele.client.arrow.BatchWriter;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import dev.stele.engine.load.commit.RowConverter;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.StringVector;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A server, reached over Flight. */
final class RemoteDatabase implements Database {
  private final SteleClient client;
  private volatile Cancellation running = new Cancellation();

  RemoteDatabase(SteleClient client) {
    this.client = client;
  }

  @Override
  public void cancel() {
    running.cancel();
  }

  @Override
  public Optional<UpdateCount> execute(String sql, RowPrinter printer) throws IOException {
    running = new Cancellation();
    StatementResult result = client.execute(sql, List.of(), running);
    if (result instanceof UpdateCount count) {
      return Optional.of(count);
    }
    try (Rows rows = (Rows) result) {
      printer.begin(rows.columns().stream().map(Column::name).toList());
      for (RowBatch batch; (batch = rows.next()) != null; ) {
        for (int row = 0; row < batch.rowCount(); row++) {
          printer.row(batch.row(row));
        }
      }
      printer.end();
    }
    return Optional.empty();
  }

  @Override
  public void execute(String sql) {
    var _ = client.execute(sql);
  }

  @Override
  public Optional<String> currentDatabase() {
    return client.database();
  }

  @Override
  public TableDescriptor table(TableName name) {
    return client.tables(name.database()).stream()
        .filter(table -> table.name().equals(name))
        .findAny()
        .orElseThrow(
            () -> new SteleException(ErrorCode.TABLE_NOT_FOUND, "Unknown table '" + name + "'."));
  }

  /** The server knows no lines, so the values are checked here first, by the code that it uses. */
  @Override
  public UpdateCount load(
      TableDescriptor table,
      @Nullable String label,
      List<ColumnDescriptor> columns,
      RowSource source) {
    List<String> names = columns.stream().map(ColumnDescriptor::name).toList();
    List<DataType> types = Collections.nCopies(names.size(), DataType.STRING);
    RowConverter check = new RowConverter(table, names, LocalDateTime.now(ZoneOffset.UTC));
    List<Column> text =
        names.stream().map(name -> new Column(name, DataType.STRING, true)).toList();
    return client.load(
        table.name(),
        label,
        text,
        new LoadSource() {
          @Override
          public void appendTo(LoadStream load) {
            RowSink sink =
                (batch, rowName) -> {
                  check.convert(batch, types, rowName);
                  load.appendColumns(writer -> write(batch, writer));
                };
            source.readInto(sink, 1);
          }

          @Override
          public boolean isReplayable() {
            return source.isReplayable();
          }
        });
  }

  @Override
  public void close() {
    client.close();
  }

  private static void write(Batch batch, BatchWriter writer) {
    for (int i = 0; i < batch.columnCount(); i++) {
      StringVector text = (StringVector) batch.column(i);
      writer
          .column(i)
          .appendTexts(text.bytes(), text.starts(), text.lengths(), text.nulls(), 0, batch.size());
    }
  }
}
