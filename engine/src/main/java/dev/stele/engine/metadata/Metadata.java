package dev.stele.engine.metadata;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The metadata, kept by a log. Thread-safe. */
public final class Metadata {
  private final MetadataLog log;
  private final SnapshotLeases leases = new SnapshotLeases();
  private final TableLocks locks = new TableLocks();
  private final List<BiConsumer<Command, Snapshot>> observers = new CopyOnWriteArrayList<>();
  private volatile MetadataState state = new MetadataState();

  /** What the state machine answers to a command: a value, or else an error and its message. */
  private record Reply(long value, @Nullable ErrorCode error, String message) {}

  private Metadata(MetadataLog log) {
    this.log = log;
  }

  /** Starts the log and replays it. */
  public static Metadata recover(MetadataLog log) {
    Metadata metadata = new Metadata(log);
    log.start(metadata.new Machine());
    return metadata;
  }

  /** The latest snapshot, which has every change that was acknowledged before the call. */
  public Snapshot snapshot() {
    return state.snapshot();
  }

  /** The latest snapshot, for reading its rows. Files are kept only for leased snapshots. */
  public SnapshotLease lease() {
    return leases.onLatest(this);
  }

  /** Whether a snapshot from {@code from}, included, to {@code to}, excluded, is leased. */
  public boolean isLeased(long from, long to) {
    return leases.anyBetween(from, to);
  }

  /**
   * Tells an observer of each command from now on, in order, with the snapshot that it led to and
   * before it is acknowledged. The observer must be quick, and must not fail.
   */
  public void observe(BiConsumer<Command, Snapshot> observer) {
    observers.add(observer);
  }

  /** The commit locks of the tables. */
  public TableLocks locks() {
    return locks;
  }

  /**
   * Returns once the command is durable and visible. After any failure but OUTCOME_UNKNOWN, nothing
   * has changed.
   */
  public void submit(Command command) {
    long _ = call(command);
  }

  /** Returns the first of {@code count} consecutive ids that nobody else is given. */
  long reserveTransactionIds(int count) {
    return call(new DataCommand.ReserveTransactionIds(count));
  }

  Labels labels() {
    return state.labels();
  }

  private long call(Command command) {
    Reply reply = Json.read(log.append(MetadataFormat.entry(command)), Reply.class);
    if (reply.error() != null) {
      throw new SteleException(reply.error(), reply.message());
    }
    return reply.value();
  }

  private final class Machine implements MetadataLog.Machine {
    @Override
    public byte[] apply(byte[] entry) {
      // An entry that cannot be read stops the log; only a command's own refusal is a reply.
      Command command = MetadataFormat.command(entry);
      try {
        long value = state.apply(command);
        observers.forEach(observer -> observer.accept(command, state.snapshot()));
        return Json.write(new Reply(value, null, ""));
      } catch (SteleException refusal) {
        return Json.write(new Reply(0, refusal.code(), refusal.getMessage()));
      }
    }

    @Override
    public void save(OutputStream out) throws IOException {
      MetadataFormat.writeState(state, out);
    }

    @Override
    public void restore(InputStream in) throws IOException {
      state = MetadataFormat.readState(in);
    }
  }
}
