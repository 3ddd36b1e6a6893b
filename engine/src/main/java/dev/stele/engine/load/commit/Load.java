package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.load.route.NoPartitionException;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** One atomic write into a table. It holds its label from the start. Thread-safe. */
public final class Load implements AutoCloseable {
  private final TableDescriptor table;
  private final RowConverter converter;
  private final LoadWriter writer;
  private final Displacement displacement;
  private final Ending ending;

  /** Completes when the rows of the newest part, and so of all parts, have been taken. */
  private final AtomicReference<CompletableFuture<Boolean>> lastPart =
      new AtomicReference<>(CompletableFuture.completedFuture(true));

  private volatile Runnable lastCheck = () -> {};
  private volatile boolean rejects;
  private volatile boolean lostRows;
  private boolean closed;

  Load(
      TableDescriptor table,
      RowConverter converter,
      LoadWriter writer,
      Displacement displacement,
      Ending ending) {
    this.table = table;
    this.converter = converter;
    this.writer = writer;
    this.displacement = displacement;
    this.ending = ending;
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
    return ending.transaction().label();
  }

  public long transactionId() {
    return ending.transaction().id();
  }

  /** For the caller's buffers of input, which count as the load's until it closes this. */
  public MemoryReservation newReservation() {
    return writer.newInputReservation();
  }

  /** What a column is in a row that gives it no value; NULL if it has no default. */
  public Literal defaultOf(ColumnDescriptor column) {
    return converter.defaultOf(column);
  }

  /**
   * From now on, an append that {@linkplain ErrorCode#blamesValue fails for a value} takes none of
   * its batch, and the load can go on. The caller answers for those rows.
   */
  public void allowRejections() {
    rejects = true;
  }

  /** Has the commit first run a check, whose failure aborts the load. */
  public void checkAtCommit(Runnable check) {
    lastCheck = check;
  }

  /**
   * Converts, checks and takes a batch's rows. Calls from several threads convert in parallel, and
   * give their rows an order only through {@link #nextPart}. The batch is not used after the call.
   * After a failure the load cannot commit.
   *
   * @param types the type of each column of the batch; text is parsed as its column's type
   * @param rowName names a row of this batch in an error, such as {@code line 1234}
   */
  public void append(Batch batch, List<DataType> types, IntFunction<String> rowName) {
    convert(batch, types, rowName, writer::append);
  }

  /**
   * Begins the next stretch of the input, for one thread to fill while others fill theirs. It must
   * be closed whatever happens, and be small enough to wait in memory until then.
   */
  public Part nextPart() {
    return new Part();
  }

  /**
   * Deletes rows of the snapshot at which the load began, before its own rows are added. The commit
   * fails with CONFLICT if any has been deleted or moved since, which {@link Loader#exclusively}
   * rules out.
   *
   * @param rowIds as a scan of that snapshot returned them; they may repeat
   */
  public void deleteRows(LongVector rowIds) {
    guard(() -> displacement.delete(rowIds));
  }

  /** How many distinct rows {@link #deleteRows} has been given. */
  public long deletedRows() {
    return displacement.deletedRows();
  }

  /**
   * Makes every row durable and visible; call it once all appends have returned. After
   * OUTCOME_UNKNOWN the label tells whether it did. After any other failure the load is aborted.
   * The load of an {@link Attempt} only stages its rows.
   *
   * @return the number of rows that were appended
   */
  public synchronized long commit() {
    try {
      if (closed || lostRows) {
        throw new SteleException(
            ErrorCode.INVALID_STATEMENT,
            "The load labelled " + label() + " has already failed or ended, so it cannot commit");
      }
      lastCheck.run();
      ending.finish(writer);
      return writer.rowCount();
    } finally {
      close();
    }
  }

  /** Unless the load has or may have committed, removes what it wrote and frees its label. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (!ending.keepsFiles()) {
        writer.discard();
      }
    } finally {
      ending.close();
    }
  }

  private void guard(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      lostRows = true;
      throw e;
    }
  }

  private void convert(
      Batch batch, List<DataType> types, IntFunction<String> rowName, Consumer<Batch> next) {
    try {
      convertInScratch(batch, types, rowName, next);
    } catch (RuntimeException | Error e) {
      if (!(rejects && e instanceof SteleException known && known.code().blamesValue())) {
        lostRows = true;
      }
      throw e;
    }
  }

  private void convertInScratch(
      Batch batch, List<DataType> types, IntFunction<String> rowName, Consumer<Batch> next) {
    // A column that is first fetched after the mark would not outlive its release.
    for (int column = 0; column < batch.columnCount(); column++) {
      batch.column(column);
    }
    Scratch.Mark mark = batch.scratch().mark();
    try {
      next.accept(converter.convert(batch, types, rowName));
    } catch (NoPartitionException e) {
      throw new SteleException(e.code(), "At " + rowName.apply(e.row()) + ": " + e.getMessage(), e);
    } finally {
      batch.scratch().release(mark);
    }
  }

  /** Consecutive batches of the input, whose rows come after those of every earlier part. */
  public final class Part implements AutoCloseable {
    private final CompletableFuture<Boolean> taken = new CompletableFuture<>();
    private final CompletableFuture<Boolean> previous = lastPart.getAndSet(taken);
    private final List<Runnable> held = new ArrayList<>();

    private Part() {}

    /** As {@link Load#append}. */
    public void append(Batch batch, List<DataType> types, IntFunction<String> rowName) {
      if (table.keyModel() == KeyModel.DUPLICATE) {
        // No row replaces another, so none has to wait for its turn.
        Load.this.append(batch, types, rowName);
      } else {
        convert(batch, types, rowName, rows -> held.add(writer.appendLater(rows)));
      }
    }

    /** Waits for the earlier parts, and then hands the load this one's rows. */
    @Override
    public void close() {
      try {
        if (table.keyModel() != KeyModel.DUPLICATE) {
          previous.join();
          guard(() -> held.forEach(Runnable::run));
        }
      } finally {
        held.clear();
        taken.complete(true);
      }
    }
  }
}
