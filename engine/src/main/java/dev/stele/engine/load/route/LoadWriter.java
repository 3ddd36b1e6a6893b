package dev.stele.engine.load.route;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the rows of one load into synced segments. Thread-safe.
 *
 * <p>Rows are buffered until a tablet has enough for a segment or the load has its share of memory.
 * That buffer is then written in the background while the next one fills.
 */
public final class LoadWriter implements AutoCloseable {
  /** A buffer takes at most this fraction of the memory that other work has left free. */
  private static final double MEMORY_SHARE = 0.4;

  private final SegmentStore store;
  private final TableDescriptor table;
  private final MemoryBudget budget;
  private final Router router;
  private final int writers = Runtime.getRuntime().availableProcessors();
  private final List<Flush> flushes = new ArrayList<>();
  private RowBuffer buffer;
  private MemoryReservation memory;
  private State state = State.OPEN;

  private enum State {
    OPEN,
    FAILED,
    FINISHED,
    DISCARDED
  }

  public LoadWriter(SegmentStore store, TableDescriptor table, MemoryBudget budget) {
    this.store = store;
    this.table = table;
    this.budget = budget;
    this.router = new Router(table);
    this.buffer = new RowBuffer(table.keyCount(), writers);
    this.memory = newReservation();
  }

  /**
   * Copies a batch that has the table's columns, in their order and of their types. Blocks while
   * the disk is behind.
   *
   * @throws NoPartitionException having taken none of the batch, so the load may go on; after any
   *     other failure it cannot
   */
  public void append(Batch batch) {
    if (batch.size() == 0) {
      return;
    }
    // Columns are fetched before the mark, so that the caller can still use the batch afterwards.
    for (int position = 0; position < batch.columnCount(); position++) {
      batch.column(position);
    }
    Scratch.Mark mark = batch.scratch().mark();
    try {
      add(new RoutedBatch(batch, router.tablets(batch)), batch.size());
    } finally {
      batch.scratch().release(mark);
    }
  }

  /**
   * Writes the remaining rows, and returns every segment once it would survive a crash. From then
   * on the files stay, unless {@link #discard} is called.
   */
  public synchronized List<SegmentRef> finish() {
    beginStep();
    flush(true);
    List<SegmentRef> segments = flushes.stream().flatMap(flush -> flush.await().stream()).toList();
    if (!segments.isEmpty()) {
      try {
        store.files().syncFolder();
      } catch (IOException e) {
        throw Flush.writeFailure(table, e);
      }
    }
    state = State.FINISHED;
    return segments;
  }

  /** Removes what was written, even after {@link #finish}: for a load that can never commit. */
  public synchronized void discard() {
    state = State.DISCARDED;
    buffer = new RowBuffer(table.keyCount(), writers);
    memory.close();
    flushes.forEach(Flush::discard);
    flushes.clear();
  }

  /** Discards the load unless it has finished. */
  @Override
  public synchronized void close() {
    if (state != State.FINISHED) {
      discard();
    }
  }

  private synchronized void add(RoutedBatch batch, int size) {
    beginStep();
    buffer.add(batch, size);
    long needed = buffer.neededBytes();
    long available = budget.limit() - budget.reserved() + memory.bytes();
    if (needed > available * MEMORY_SHARE && !flushes.isEmpty()) {
      // What this load is still writing out is about to be free again.
      flushes.getLast().await();
      available = budget.limit() - budget.reserved() + memory.bytes();
    }
    boolean reserved = memory.tryResize(needed);
    if (!reserved && buffer.rowCount() == size) {
      memory.resize(needed);
    }
    if (!reserved || needed > available * MEMORY_SHARE || buffer.isFull()) {
      flush(!reserved);
    }
    state = State.OPEN;
  }

  /** The state stays FAILED unless the step gets to its end, so a load with a gap cannot finish. */
  private void beginStep() {
    if (state != State.OPEN) {
      throw new SteleException(
          ErrorCode.CANCELLED, "The load into " + table.name() + " has already ended or failed.");
    }
    state = State.FAILED;
  }

  private void flush(boolean help) {
    if (buffer.rowCount() == 0) {
      return;
    }
    if (!flushes.isEmpty()) {
      flushes.getLast().await();
    }
    Flush flush = new Flush(store, table, buffer, memory, writers);
    flushes.add(flush);
    buffer = new RowBuffer(table.keyCount(), writers);
    memory = newReservation();
    flush.start(help);
  }

  private MemoryReservation newReservation() {
    return budget.newReservation("The load into " + table.name());
  }
}
