package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.load.route.NoPartitionException;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.Transactions;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import java.util.List;
import java.util.function.IntFunction;

/** One atomic write into a table. It holds its label from the start. Thread-safe. */
public final class Load implements AutoCloseable {
  private final TableDescriptor table;
  private final RowConverter converter;
  private final LoadWriter writer;
  private final Transactions transactions;
  private final Transaction transaction;
  private volatile boolean lostRows;
  private State state = State.OPEN;

  private enum State {
    OPEN,
    /** The log has been given the commit and has not refused it, so the files must stay. */
    SUBMITTED,
    ABORTED
  }

  Load(
      TableDescriptor table,
      RowConverter converter,
      LoadWriter writer,
      Transactions transactions,
      Transaction transaction) {
    this.table = table;
    this.converter = converter;
    this.writer = writer;
    this.transactions = transactions;
    this.transaction = transaction;
  }

  public TableDescriptor table() {
    return table;
  }

  /** The columns that each batch holds, in order. */
  public List<ColumnDescriptor> columns() {
    return converter.given();
  }

  /** The caller's label, or a generated one. */
  public String label() {
    return transaction.label();
  }

  public long transactionId() {
    return transaction.id();
  }

  /**
   * Converts, checks and takes a batch's rows. Calls from several threads convert in parallel. The
   * batch is not used after the call. After a failure the load cannot commit.
   *
   * @param types the type of each column of the batch; text is parsed as its column's type
   * @param rowName names a row of this batch in an error, such as {@code line 1234}
   */
  public void append(Batch batch, List<DataType> types, IntFunction<String> rowName) {
    try {
      write(batch, types, rowName);
    } catch (RuntimeException | Error e) {
      lostRows = true;
      throw e;
    }
  }

  /**
   * Makes every row durable and visible; call it once all appends have returned. After
   * OUTCOME_UNKNOWN the label tells whether it did. After any other failure the load is aborted.
   *
   * @return the number of rows
   */
  public synchronized long commit() {
    try {
      if (state != State.OPEN || lostRows) {
        throw new SteleException(
            ErrorCode.INVALID_STATEMENT,
            "The load labelled " + label() + " has already failed or ended, so it cannot commit");
      }
      List<SegmentRef> segments = writer.finish();
      submit(segments);
      return segments.stream().mapToLong(SegmentRef::rowCount).sum();
    } finally {
      close();
    }
  }

  /** Unless the load has or may have committed, removes what it wrote and frees its label. */
  @Override
  public synchronized void close() {
    if (state == State.OPEN) {
      abort();
    }
    writer.close();
  }

  private void write(Batch batch, List<DataType> types, IntFunction<String> rowName) {
    // A column that is first fetched after the mark would not outlive its release.
    for (int column = 0; column < batch.columnCount(); column++) {
      batch.column(column);
    }
    Scratch.Mark mark = batch.scratch().mark();
    try {
      writer.append(converter.convert(batch, types, rowName));
    } catch (NoPartitionException e) {
      throw new SteleException(e.code(), "At " + rowName.apply(e.row()) + ": " + e.getMessage(), e);
    } finally {
      batch.scratch().release(mark);
    }
  }

  private void submit(List<SegmentRef> segments) {
    state = State.SUBMITTED;
    try {
      transactions.commit(transaction, RowChange.adding(segments));
    } catch (SteleException e) {
      if (e.code() != ErrorCode.OUTCOME_UNKNOWN) {
        abort();
      }
      throw e;
    }
  }

  private void abort() {
    state = State.ABORTED;
    try {
      writer.discard();
    } finally {
      transactions.abort(transaction);
    }
  }
}
