package dev.stele.engine.exec.workload;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.settings.Setting;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a query's work on this node, and the first thing that went wrong with it. The query
 * is listed, and can be killed, for as long as it has one open. Thread-safe.
 */
public final class Activity implements AutoCloseable {
  private static final long READER_PRESENT = Long.MAX_VALUE;

  /** A reader that has been away for this long has left the query's workers with nothing to do. */
  private static final long STALL_MILLIS = 1000;

  /** What an activity does. */
  public enum Role {
    /** Plans a query, or runs any other statement. */
    STATEMENT,
    /** Computes rows for a reader. */
    RESULT,
    /** The same for a reader that can take them up again where they broke off. */
    RESUMABLE_PART,
    /** Works for another node, which has admitted the query and keeps its time. */
    FRAGMENT
  }

  /**
   * The last activity that a query had open on a node.
   *
   * @param cpuMillis what the query's workers have used there
   * @param error null if nothing went wrong
   */
  public record Ended(
      QueryLabel label, Role role, long millis, long cpuMillis, @Nullable ErrorCode error) {}

  private final Workload workload;
  private final RunningQuery query;
  private final QueryLabel label;
  private final Role role;
  private final long openedAt;
  private final CompletableFuture<SteleException> failure = new CompletableFuture<>();
  private volatile long readerLeftAt = READER_PRESENT;
  private volatile LongSupplier heldBytes = () -> 0;

  Activity(Workload workload, RunningQuery query, QueryLabel label, Role role) {
    this.workload = workload;
    this.query = query;
    this.label = label;
    this.role = role;
    this.openedAt = workload.now();
  }

  public QueryLabel label() {
    return label;
  }

  /** Waits for the query's turn in the admission queue. Throws if that is full, or on a failure. */
  public void awaitAdmission() {
    CompletableFuture<?> admitted = workload.admit(query);
    if (!admitted.isDone()) {
      CompletableFuture.anyOf(admitted, failure).join();
    }
    check();
  }

  /** The task of a scan, which all of the query's activities on this node share. */
  public ScanTask task(ScanTask.Key scan) {
    return query.task(scan, workload.splitsOf(scan));
  }

  /** What one worker holds of the node. */
  public Lane newLane() {
    return new Lane(this, workload.cores().newSeat(query.share()));
  }

  /** Whether work waits for a core, so that none should be spent on spinning. */
  public boolean isNodeBusy() {
    return workload.cores().isContended();
  }

  /** Names the memory that would be freed if the activity failed. */
  public void hold(MemoryBudget memory) {
    heldBytes = memory::reserved;
  }

  /** Starts the time within which the reader must ask for more rows. */
  public void readerLeft() {
    readerLeftAt = workload.now();
  }

  public void readerReturned() {
    readerLeftAt = READER_PRESENT;
  }

  /** Only the first failure is kept. */
  public void fail(SteleException cause) {
    failure.complete(cause);
  }

  /** The listener runs on the thread that fails the activity, and must not wait. */
  public void onFailure(Consumer<SteleException> listener) {
    var _ = failure.thenAccept(listener);
  }

  public Optional<SteleException> failure() {
    return failure.isDone() ? Optional.of(failure.join()) : Optional.empty();
  }

  /** Throws the failure, if there has been one. */
  public void check() {
    if (failure.isDone()) {
      throw failure.join();
    }
  }

  @Override
  public void close() {
    close(null);
  }

  /** Closes it after the thread that ran it has met an error, of which nothing else need hear. */
  public void close(@Nullable ErrorCode error) {
    if (workload.close(query, this)) {
      ErrorCode first = failure().map(SteleException::code).orElse(error);
      long cpuMillis = query.share().usedNanos() / 1_000_000;
      workload.report(new Ended(label, role, workload.now() - openedAt, cpuMillis, first));
    }
  }

  boolean hasReader() {
    return role == Role.RESULT || role == Role.RESUMABLE_PART;
  }

  boolean isStalled(long now) {
    return now - readerLeftAt >= STALL_MILLIS;
  }

  long heldBytes() {
    return heldBytes.getAsLong();
  }

  /** Fails the activity in a way that lets a reader who can resume do so. */
  void dropReader(String message) {
    fail(
        new SteleException(
            role == Role.RESUMABLE_PART ? ErrorCode.UNAVAILABLE : ErrorCode.CANCELLED, message));
  }

  void enforceTimeouts(long now) {
    long timeout = label.timeoutSeconds();
    long patience = label.settings().number(Setting.NET_WRITE_TIMEOUT);
    if (role != Role.FRAGMENT && timeout > 0 && now - openedAt >= timeout * 1000) {
      query.stop(
          new SteleException(
              ErrorCode.CANCELLED,
              "The statement has run for its limit of %d seconds. Raise %s, or for a write %s."
                  .formatted(timeout, Setting.QUERY_TIMEOUT, Setting.INSERT_TIMEOUT)));
    } else if (now - readerLeftAt >= patience * 1000) {
      dropReader(
          "The client read none of the query's rows for %d seconds. Read on sooner, or raise %s."
              .formatted(patience, Setting.NET_WRITE_TIMEOUT));
    }
  }
}
