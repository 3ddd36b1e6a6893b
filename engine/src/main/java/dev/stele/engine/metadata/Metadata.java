package dev.stele.engine.metadata;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The metadata, kept by a log. Thread-safe. */
public final class Metadata {
  private final MetadataLog log;
  private final SnapshotLeases leases = new SnapshotLeases();
  private final TableLocks locks = new TableLocks();
  private final List<BiConsumer<@Nullable Command, Snapshot>> observers =
      new CopyOnWriteArrayList<>();
  private final Path scratch;
  private volatile MetadataState state;

  /** What the state machine answers to a command: a value, or else an error and its message. */
  private record Reply(long value, @Nullable ErrorCode error, String message) {}

  private Metadata(MetadataLog log, Path scratch) {
    this.log = log;
    this.scratch = scratch;
    this.state = new MetadataState(scratch);
  }

  /**
   * Starts the log and replays it.
   *
   * @param scratch a folder for files that have no name, and go with the process
   */
  public static Metadata recover(MetadataLog log, Path scratch) {
    Metadata metadata = new Metadata(log, scratch);
    log.start(metadata.new Machine());
    return metadata;
  }

  /**
   * Waits until this node has every change that was acknowledged, on any node, before the call.
   * Fails with UNAVAILABLE if it cannot reach a leader.
   */
  public void sync() {
    log.sync();
  }

  /** Whether this is the only node, so that {@link #sync} never waits. */
  public boolean isAlone() {
    return log.isAlone();
  }

  /** The node that leads the log, as far as this one knows. */
  public OptionalLong leader() {
    return log.leader();
  }

  /** The latest snapshot that this node has. It may lag behind others until {@link #sync}. */
  public Snapshot snapshot() {
    return state.snapshot();
  }

  /** The latest snapshot, for reading its rows. Files are kept only for leased snapshots. */
  public SnapshotLease lease() {
    return leases.onLatest(this);
  }

  /** A snapshot that some node has leased. Fails with UNAVAILABLE if this one does not have it. */
  public SnapshotLease leaseAt(long sequence) {
    if (snapshot().sequence() < sequence) {
      sync();
    }
    SnapshotLease lease = leases.on(sequence, this);
    if (lease == null) {
      throw new SteleException(
          ErrorCode.UNAVAILABLE,
          "This node does not have snapshot %d: its lease has expired, or the node was away then."
              .formatted(sequence));
    }
    return lease;
  }

  /** What this node reads, for the others to {@link #respect}. */
  public LeaseReport leaseReport() {
    return leases.report(this);
  }

  /** Keeps these snapshots, and their files, for the other nodes, in place of earlier ones. */
  public void respect(LeaseReport peers) {
    leases.respect(peers);
  }

  /** Whether any node may read a snapshot from {@code from}, included, to {@code to}, excluded. */
  public boolean isLeased(long from, long to) {
    return leases.anyBetween(from, to);
  }

  /**
   * Tells an observer of each command from now on, in order, with the snapshot that it led to and
   * before it is acknowledged. The observer must be quick, and must not fail. The command is null
   * where a node that lagged has taken a whole state in place of many commands.
   */
  public void observe(BiConsumer<@Nullable Command, Snapshot> observer) {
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

  /** The transaction that has the label, or else the last that the log knows to have had it. */
  public Optional<Standing> standing(Transaction.Key label) {
    return state.read((ledger, snapshot) -> ledger.standing(label, snapshot));
  }

  /** The transaction with this id, if the log has seen it begin or abort. */
  public Optional<Standing> standing(long transactionId) {
    return state.read((ledger, snapshot) -> ledger.standing(transactionId, snapshot));
  }

  /** The last {@linkplain TransactionCommand.AgeLabels age}, unless no label is kept. */
  public OptionalLong labelAge() {
    return state.read((ledger, _) -> ledger.labels().age());
  }

  /** Like {@link #submit}, for a command that says what it replies. */
  public long call(Command command) {
    Reply reply = Json.read(log.append(MetadataFormat.entry(command)), Reply.class);
    if (reply.error() != null) {
      throw LabelExistsException.recognize(new SteleException(reply.error(), reply.message()));
    }
    return reply.value();
  }

  private final class Machine implements MetadataLog.Machine {
    @Override
    public byte[] apply(byte[] entry) {
      // An entry that cannot be read stops the log; only a command's own refusal is a reply.
      Command command = MetadataFormat.command(entry);
      leases.offer(state.snapshot());
      long value;
      try {
        value = state.apply(command);
      } catch (SteleException refusal) {
        return Json.write(new Reply(0, refusal.code(), refusal.getMessage()));
      }
      observers.forEach(observer -> observer.accept(command, state.snapshot()));
      return Json.write(new Reply(value, null, ""));
    }

    @Override
    public void save(OutputStream out) throws IOException {
      MetadataFormat.writeState(state, out);
    }

    @Override
    public void restore(InputStream in) throws IOException {
      leases.offer(state.snapshot());
      state = MetadataFormat.readState(in, scratch);
      observers.forEach(observer -> observer.accept(null, state.snapshot()));
    }
  }
}
