package dev.stele.server.raft;

import dev.stele.engine.metadata.MetadataLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * Drives the engine's state machine from Ratis. It takes a snapshot when the log since the last one
 * has outgrown that one, so the cost for each entry does not rise with the size of the state.
 */
final class RatisMachine extends BaseStateMachine {
  private static final long MIN_BYTES_BETWEEN_SNAPSHOTS = 512 << 10;

  /** A snapshot is compressed, and so costs more for each byte than the log does. */
  private static final int LOG_PER_SNAPSHOT_BYTE = 4;

  /** What a start counts as. It adds almost no bytes, but it does add a log file. */
  private static final long BYTES_PER_TERM = 16 << 10;

  private final MetadataLog.Machine machine;
  private final LogHealth health;
  private final Progress progress;
  private final CommitMark mark;
  private final SnapshotFiles snapshots = new SnapshotFiles();
  private volatile @Nullable RaftStorage storage;
  private long snapshotBytes;
  private long bytesSinceSnapshot;

  RatisMachine(MetadataLog.Machine machine, LogHealth health, Progress progress, CommitMark mark) {
    this.machine = machine;
    this.health = health;
    this.progress = progress;
    this.mark = mark;
  }

  /** Ratis closes neither its folder nor this machine when it fails to start. */
  void release() throws IOException {
    mark.close();
    RaftStorage opened = storage;
    if (opened != null) {
      opened.close();
    }
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
      throws IOException {
    super.initialize(server, group, storage);
    this.storage = storage;
    snapshots.init(storage);
    SingleFileSnapshotInfo latest = snapshots.getLatestSnapshot();
    long snapshotIndex = latest == null ? RaftLog.INVALID_LOG_INDEX : latest.getIndex();
    mark.open(LogFiles.recover(storage, snapshotIndex, snapshots.isLatestReceived()));
    reinitialize();
  }

  /** Ratis calls this when a leader's snapshot has arrived, just before it discards the log. */
  @Override
  public void pause() {
    try {
      snapshots.adoptReceived();
    } catch (IOException e) {
      health.stop(e);
      throw new UncheckedIOException(e);
    }
  }

  /** Ratis asks only before it has the machine reloaded, which never overlaps with an entry. */
  @Override
  public LifeCycle.State getLifeCycleState() {
    return LifeCycle.State.PAUSED;
  }

  @Override
  public void reinitialize() throws IOException {
    try {
      SingleFileSnapshotInfo restored = snapshots.restore(machine);
      if (restored != null) {
        snapshotBytes = restored.getFile().getFileSize();
        bytesSinceSnapshot = 0;
        setLastAppliedTermIndex(restored.getTermIndex());
        progress.leap(restored.getTerm(), restored.getIndex());
      }
    } catch (IOException | RuntimeException | Error e) {
      health.stop(e);
      throw e;
    }
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return snapshots;
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    ByteString command = entry.getStateMachineLogEntry().getLogData();
    try {
      WriteId write = WriteId.of(entry.getStateMachineLogEntry());
      // The writer takes an entry that missed its term for lost, and repeats it.
      boolean valid = write.term() == entry.getTerm();
      byte[] reply = valid ? machine.apply(command.toByteArray()) : new byte[0];
      mark.advance(entry.getIndex());
      bytesSinceSnapshot += command.size();
      updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
      progress.advance(entry.getTerm(), entry.getIndex());
      if (valid) {
        progress.reply(write, reply);
      }
      return CompletableFuture.completedFuture(Message.valueOf(ByteString.copyFrom(reply)));
    } catch (RuntimeException | Error e) {
      // Throwing stops Ratis, which would skip the entry if it were given a failed future.
      health.stop(e);
      throw e;
    }
  }

  @Override
  public void notifyTermIndexUpdated(long term, long index) {
    super.notifyTermIndexUpdated(term, index);
    bytesSinceSnapshot += BYTES_PER_TERM;
    progress.advance(term, index);
  }

  @Override
  public long takeSnapshot() throws IOException {
    if (bytesSinceSnapshot
        < Math.max(LOG_PER_SNAPSHOT_BYTE * snapshotBytes, MIN_BYTES_BETWEEN_SNAPSHOTS)) {
      return RaftLog.INVALID_LOG_INDEX;
    }
    bytesSinceSnapshot = 0;
    snapshotBytes = snapshots.write(getLastAppliedTermIndex(), machine);
    return getLastAppliedTermIndex().getIndex();
  }

  @Override
  public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
    health.stop(cause);
  }

  @Override
  public void close() throws IOException {
    health.stop(new IOException("Raft has shut down"));
    mark.close();
  }
}
