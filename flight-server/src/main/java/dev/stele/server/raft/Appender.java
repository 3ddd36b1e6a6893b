package dev.stele.server.raft;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's thread for one follower. Unlike Ratis's default, it tells of a commit at once and
 * not with the next heartbeat, since reads and writes on the follower wait for that news.
 */
final class Appender extends LogAppenderBase {
  private static final Logger LOGGER = LoggerFactory.getLogger(Appender.class);
  private static final int BATCH_BYTES = 1 << 20;

  private final Duration heartbeat;
  private final Semaphore news = new Semaphore(0);
  private long toldCommitIndex = RaftLog.INVALID_LOG_INDEX;

  Appender(
      RaftServer.Division server, LeaderState leader, FollowerInfo follower, Duration heartbeat) {
    super(server, leader, follower);
    this.heartbeat = heartbeat;
  }

  @Override
  public long getCallId() {
    return CallId.get();
  }

  @Override
  public Comparator<Long> getCallIdComparator() {
    return CallId.getComparator();
  }

  @Override
  public void notifyLogAppender() {
    news.release();
  }

  /**
   * Says at once that it has stopped. A leader that steps down waits for that while it holds the
   * server's lock, for which this thread may be waiting. What it still sends bears the old term.
   */
  @Override
  public CompletableFuture<LifeCycle.State> stopAsync() {
    var _ = super.stopAsync();
    return CompletableFuture.completedFuture(LifeCycle.State.CLOSED);
  }

  @Override
  public void run() throws InterruptedException {
    while (isRunning()) {
      try {
        ListenerFixes.endBootstrap(getServer(), getLeaderState(), getFollower());
        SnapshotInfo snapshot = shouldInstallSnapshot();
        if (snapshot == null) {
          append();
        } else {
          install(snapshot);
        }
        awaitNews();
      } catch (IOException | IllegalStateException e) {
        // The follower is away, a purge took what was being read, or the term is over.
        LOGGER.debug("{} will try again", this, e);
        Thread.sleep(heartbeat.dividedBy(2));
      }
    }
  }

  private void awaitNews() throws InterruptedException {
    long due = System.nanoTime() + heartbeat.toNanos();
    do {
      news.drainPermits();
    } while (!hasAppendEntries()
        && toldCommitIndex >= getRaftLog().getLastCommittedIndex()
        && news.tryAcquire(due - System.nanoTime(), TimeUnit.NANOSECONDS));
  }

  private void append() throws IOException {
    FollowerInfo follower = getFollower();
    long first = follower.getNextIndex();
    TermIndex previous = getPrevious(first);
    if (previous == null && first > RaftLog.LEAST_VALID_LOG_INDEX) {
      throw new IOException("The entry before " + first + " has been purged");
    }
    List<LogEntryProto> entries = entriesFrom(first);
    // A listener that restarts early in its log takes itself for a voter unless it is told this.
    boolean passive = getServer().getRaftConf().getPeer(getFollowerId()) == null;
    AppendEntriesRequestProto request =
        getLeaderState()
            .newAppendEntriesRequestProto(follower, entries, previous, CallId.getAndIncrement())
            .toBuilder()
            .setInitializing(passive)
            .build();
    follower.updateLastRpcSendTime(entries.isEmpty());
    AppendEntriesReplyProto reply = getServerRpc().appendEntries(request);
    follower.updateLastRpcResponseTime();
    switch (reply.getResult()) {
      case SUCCESS -> {
        long last = first + entries.size() - 1;
        toldCommitIndex = request.getLeaderCommit();
        follower.increaseNextIndex(last + 1);
        // A heartbeat's reply waits for no sync, but what a follower has committed is synced.
        long synced = entries.isEmpty() ? Math.min(last, reply.getFollowerCommit()) : last;
        if (follower.updateMatchIndex(synced)
            || getLeaderState().isFollowerBootstrapping(follower)) {
          getLeaderState().onFollowerSuccessAppendEntries(follower);
        }
      }
      case INCONSISTENCY ->
          follower.setNextIndex(getNextIndexForInconsistency(first, reply.getNextIndex()));
      default -> throw outranked(reply.getTerm());
    }
  }

  private List<LogEntryProto> entriesFrom(long first) throws IOException {
    List<LogEntryProto> entries = new ArrayList<>();
    long end = getRaftLog().getNextIndex();
    for (long index = first, bytes = 0; index < end && bytes < BATCH_BYTES; index++) {
      LogEntryProto entry = getRaftLog().get(index);
      if (entry == null) {
        throw new IOException("Entry " + index + " has been purged");
      }
      entries.add(entry);
      bytes += entry.getSerializedSize();
    }
    return entries;
  }

  private void install(SnapshotInfo snapshot) throws IOException {
    IOException failure = null;
    // Only reading to its end closes the file.
    for (InstallSnapshotRequestProto chunk :
        newInstallSnapshotRequests(UUID.randomUUID().toString(), snapshot)) {
      try {
        if (failure == null) {
          send(chunk);
        }
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    getFollower().setSnapshotIndex(snapshot.getIndex());
    getFollower().setAttemptedToInstallSnapshot();
  }

  private void send(InstallSnapshotRequestProto chunk) throws IOException {
    InstallSnapshotReplyProto reply = getServerRpc().installSnapshot(chunk);
    getFollower().updateLastRpcResponseTime();
    if (reply.getResult() == InstallSnapshotResult.NOT_LEADER) {
      throw outranked(reply.getTerm());
    }
    if (!reply.getServerReply().getSuccess()) {
      throw new IOException("The snapshot was refused: " + reply.getResult());
    }
  }

  private IOException outranked(long term) {
    onFollowerTerm(term);
    return new IOException("The follower is in term " + term);
  }
}
