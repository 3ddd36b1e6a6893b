package dev.stele.engine.load.route;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.storage.compaction.MergePlan;
import dev.stele.engine.storage.segment.SegmentTask;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns the rows of one load into synced segments. Thread-safe.
 *
 * <p>Rows are buffered until a tablet has enough for a segment or the load has its share of memory.
 * That buffer is then written in the background while the next one fills. If that leaves many small
 * segments, they are merged at the end. Where a later row may replace an earlier one, the rows of a
 * key stay in the order of their arrival, within each segment and from one to the next.
 */
public final class LoadWriter implements AutoCloseable {
  /** A buffer takes at most this fraction of the memory that other work has left free. */
  private static final double MEMORY_SHARE = 0.4;

  private static final long MAX_STAGING_BYTES = 64 << 20;
  private static final int SMALL_SEGMENT_ROWS = 1 << 16;
  private static final int SMALL_LOAD_ROWS = Batch.MAX_ROWS;
  private static final long SMALL_LOAD_BYTES = 2 << 20;

  private final SegmentStore store;
  private final TableDescriptor table;
  private final MemoryBudget budget;
  private final MemoryBudget inputBudget;
  private final Router router;
  private final Runnable checkpoint;
  private final int writers = Runtime.getRuntime().availableProcessors();
  private final List<Flush> flushes = new ArrayList<>();
  private Staging staging;
  private RowBuffer buffer;
  private MemoryReservation memory;
  private long rowCount;
  private State state = State.OPEN;

  private enum State {
    OPEN,
    FAILED,
    FINISHED,
    DISCARDED
  }

  public LoadWriter(SegmentStore store, TableDescriptor table, MemoryBudget budget) {
    this(store, table, budget, () -> {});
  }

  /** The checkpoint is run before each column of a segment is written, and may fail the load. */
  public LoadWriter(
      SegmentStore store, TableDescriptor table, MemoryBudget budget, Runnable checkpoint) {
    this(store, table, new Router(table, null, false, null), budget, checkpoint);
  }

  public LoadWriter(
      SegmentStore store,
      TableDescriptor table,
      Router router,
      MemoryBudget budget,
      Runnable checkpoint) {
    this.checkpoint = checkpoint;
    this.store = store;
    this.table = table;
    this.budget = budget.forLoad();
    this.inputBudget = budget.forLoad();
    this.router = router;
    this.buffer = new RowBuffer(table, writers);
    this.staging = new Staging(table.columns());
    this.memory = newReservation(this.budget);
  }

  /**
   * Copies a batch that has the table's columns, in their order and of their types. Blocks while
   * the disk is behind.
   *
   * @throws NoPartitionException having taken none of the batch, so the load may go on; after any
   *     other failure it cannot
   */
  public void append(Batch batch) {
    route(batch, router::tablets, false).run();
  }

  /** Like {@link #append(Batch)}, for rows that are known to belong to this tablet. */
  public void append(Batch batch, long tabletId) {
    route(batch, rows -> Router.allTo(tabletId, rows), false).run();
  }

  /** Appends the rows of a {@linkplain #isSmall small} writer, which keeps them too. */
  public void append(LoadWriter other) {
    synchronized (other) {
      other.buffer.batches().forEach(batch -> add(() -> addAfterStaged(batch), batch.size()));
      add(() -> staging.add(other.staging), other.staging.rowCount());
    }
  }

  /** Writes the rows of stored segments again, in as few as memory allows. */
  public synchronized void rewrite(List<SegmentRef> segments) {
    beginStep();
    List<SegmentTask> tasks = merges(segments);
    if (!tasks.isEmpty()) {
      memory.resize(workOf(tasks));
      start(tasks, true).await();
    }
    state = State.OPEN;
  }

  /** How many rows have been appended. */
  public synchronized long rowCount() {
    return rowCount;
  }

  /** Whether it has rows, all in memory, and so few that writing them costs less than a commit. */
  public synchronized boolean isSmall() {
    return state == State.OPEN
        && flushes.isEmpty()
        && rowCount > 0
        && rowCount <= SMALL_LOAD_ROWS
        && memory.bytes() <= SMALL_LOAD_BYTES;
  }

  /** Copies a batch now, and appends it when the result is run. */
  public Runnable appendLater(Batch batch) {
    return route(batch, router::tablets, true);
  }

  /**
   * Writes the remaining rows, and returns every segment once it would survive a crash. From then
   * on the files stay, unless {@link #discard} is called.
   */
  public synchronized List<SegmentRef> finish() {
    beginStep();
    flush(true);
    mergeSmallSegments();
    List<SegmentRef> segments = written(flushes);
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
    buffer = new RowBuffer(table, writers);
    staging = new Staging(table.columns());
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

  /** Returns what is left to do of appending a batch, which then no longer needs the batch. */
  private Runnable route(Batch batch, Function<Batch, LongVector> routing, boolean later) {
    if (batch.size() == 0) {
      return () -> {};
    }
    // Columns are fetched before the mark, so that the caller can still use the batch afterwards.
    List<Vector> columns = IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
    Scratch.Mark mark = batch.scratch().mark();
    try {
      LongVector tablets = routing.apply(batch);
      int[] order = RowSorter.ascending(List.of(tablets), batch.size());
      if (!Staging.suits(tablets, order)) {
        RoutedBatch routed =
            new RoutedBatch(columns, tablets, order, batch.size(), batch.scratch());
        return () -> add(() -> addAfterStaged(routed), routed.size());
      }
      if (later) {
        Staging held = new Staging(table.columns());
        held.add(columns, tablets);
        return () -> add(() -> staging.add(held), held.rowCount());
      }
      add(() -> staging.add(columns, tablets), batch.size());
      return () -> {};
    } finally {
      batch.scratch().release(mark);
    }
  }

  /** Puts a batch into the staging area or the buffer, and then makes room as needed. */
  private synchronized void add(Runnable insertion, int rows) {
    beginStep();
    boolean alone = buffer.isEmpty() && staging.isEmpty();
    insertion.run();
    rowCount += rows;
    if (staging.retainedBytes() > Math.min(memoryShare() / 4, MAX_STAGING_BYTES)) {
      releaseStaging();
    } else if (staging.isFull()) {
      staging.drainTo(buffer);
    }
    long needed = buffer.neededBytes() + staging.retainedBytes();
    if (needed > memoryShare() && !flushes.isEmpty()) {
      // What this load is still writing out is about to be free again.
      flushes.getLast().await();
    }
    boolean reserved = memory.tryResize(needed);
    if (!reserved && alone) {
      memory.resize(needed);
    }
    if (!reserved || needed > memoryShare() || buffer.isFull()) {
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

  /** Keeps rows in the order of their arrival, which a table with no key then returns them in. */
  private void addAfterStaged(RoutedBatch batch) {
    if (!staging.isEmpty()) {
      staging.drainTo(buffer);
    }
    buffer.add(batch);
  }

  private void releaseStaging() {
    staging.drainTo(buffer);
    staging = new Staging(table.columns());
  }

  private void flush(boolean help) {
    releaseStaging();
    if (buffer.isEmpty()) {
      return;
    }
    if (!flushes.isEmpty()) {
      flushes.getLast().await();
    }
    List<SegmentTask> tasks = buffer.tasks();
    buffer = new RowBuffer(table, writers);
    start(tasks, help);
  }

  /** Merges only neighbouring flushes, which keeps the rows in order. */
  private void mergeSmallSegments() {
    List<Flush> small = new ArrayList<>();
    for (Flush flush : List.copyOf(flushes)) {
      if (areSmall(flush.await())) {
        small.add(flush);
      } else {
        merge(small);
        small.clear();
      }
    }
    merge(small);
  }

  /** Rewrites flushes that made small segments, if that at least halves their number. */
  private void merge(List<Flush> small) {
    if (small.size() < 2) {
      return;
    }
    List<SegmentRef> segments = written(small);
    List<SegmentTask> tasks = merges(segments);
    if (tasks.size() * 2 <= segments.size() && memory.tryResize(workOf(tasks))) {
      start(tasks, true).await();
      flushes.add(flushes.indexOf(small.getFirst()), flushes.removeLast());
      small.forEach(Flush::discard);
      flushes.removeAll(small);
    }
  }

  private List<SegmentTask> merges(List<SegmentRef> segments) {
    long share = memoryShare() / writers;
    MergePlan plan = new MergePlan(table, store, checkpoint);
    return segments.stream()
        .map(SegmentState::of)
        .collect(Collectors.groupingBy(segment -> segment.ref().tabletId()))
        .values()
        .stream()
        .flatMap(tablet -> plan.merge(tablet, share).stream())
        .map(MergePlan.Merge::task)
        .toList();
  }

  private long workOf(List<SegmentTask> tasks) {
    return tasks.stream().mapToLong(SegmentTask::workBytes).max().orElseThrow() * writers;
  }

  private Flush start(List<SegmentTask> tasks, boolean help) {
    Flush flush = new Flush(store, table, tasks, memory, writers, checkpoint);
    flushes.add(flush);
    memory = newReservation(budget);
    flush.start(help);
    return flush;
  }

  /** Whether the segments are small on average. */
  private static boolean areSmall(List<SegmentRef> segments) {
    long rows = segments.stream().mapToLong(SegmentRef::rowCount).sum();
    return rows < (long) segments.size() * SMALL_SEGMENT_ROWS;
  }

  private static List<SegmentRef> written(List<Flush> flushes) {
    return flushes.stream().flatMap(flush -> flush.await().stream()).toList();
  }

  private long memoryShare() {
    return (long) ((budget.free() + memory.bytes()) * MEMORY_SHARE);
  }

  /**
   * An empty reservation in the load's name, which the caller closes. It waits for what this load
   * is still writing out, as for any other work.
   */
  public MemoryReservation newInputReservation() {
    return newReservation(inputBudget);
  }

  private MemoryReservation newReservation(MemoryBudget part) {
    return part.newReservation("The load into " + table.name());
  }
}
