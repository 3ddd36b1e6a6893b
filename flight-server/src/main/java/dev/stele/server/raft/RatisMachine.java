package dev.stele.server.raft;

import dev.stele.engine.metadata.MetadataLog;
import java.io.IOException;
import java.nio.file.Files;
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
  private final SnapshotFiles snapshots = new SnapshotFiles();
  private final CompletableFuture<Boolean> replayed = new CompletableFuture<>();
  private volatile @Nullable RaftStorage storage;
  private long snapshotBytes;
  private long bytesSinceSnapshot;

  RatisMachine(MetadataLog.Machine machine, LogHealth health) {
    this.machine = machine;
    this.health = health;
  }

  /** Completes when every entry of earlier terms has been applied. */
  CompletableFuture<Boolean> replayed() {
    return replayed;
  }

  /** Ratis keeps the lock on its folder when it fails to start. */
  void unlockStorage() throws IOException {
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
    LogFiles.recover(storage, latest == null ? RaftLog.INVALID_LOG_INDEX : latest.getIndex());
    if (latest != null) {
      SnapshotFiles.read(latest.getFile().getPath(), machine);
      snapshotBytes = Files.size(latest.getFile().getPath());
      setLastAppliedTermIndex(latest.getTermIndex());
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
      byte[] reply = machine.apply(command.toByteArray());
      bytesSinceSnapshot += command.size();
      updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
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
  }

  @Override
  public long takeSnapshot() throws IOException {
    if (bytesSinceSnapshot
        < Math.max(LOG_PER_SNAPSHOT_BYTE * snapshotBytes, MIN_BYTES_BETWEEN_SNAPSHOTS)) {
      return RaftLog.INVALID_LOG_INDEX;
    }
    bytesSinceSnapshot = 0;
    snapshotBytes = Files.size(snapshots.write(getLastAppliedTermIndex(), machine));
    return getLastAppliedTermIndex().getIndex();
  }

  @Override
  public void notifyLeaderReady() {
    replayed.complete(true);
  }

  @Override
  public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
    health.stop(cause);
  }

  @Override
  public void close() {
    health.stop(new IOException("Raft has shut down"));
  }
}
