package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.MetadataLog;
import dev.stele.engine.metadata.Node;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/**
 * The metadata log as a Raft group of one, in the {@code metadata} folder of a data folder. The
 * member has no address, so the folder opens on any host and under any ports.
 */
public final class RatisLog implements MetadataLog {
  private static final int MAX_ENTRY_BYTES = 32 << 20;
  private static final int CLOSE_SECONDS = 20;

  /** Room for what Ratis puts around an entry. */
  private static final int ENVELOPE_BYTES = 1 << 10;

  private static final RaftPeerId MEMBER = RaftPeerId.valueOf("1");
  private static final RaftGroupId GROUP =
      RaftGroupId.valueOf(UUID.fromString("7374656c-6500-4000-8000-000000000001"));

  private final Path folder;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();
  private final LogHealth health = new LogHealth();
  private volatile @Nullable RaftServer server;

  /** Touches nothing until it is started. */
  public RatisLog(Path dataFolder) {
    folder = dataFolder.resolve("metadata");
  }

  @Override
  public void start(Machine machine) {
    RatisMachine adapter = new RatisMachine(machine, health);
    try {
      RaftServer built =
          RaftServer.newBuilder()
              .setServerId(MEMBER)
              .setGroup(RaftGroup.valueOf(GROUP, RaftPeer.newBuilder().setId(MEMBER).build()))
              .setProperties(properties())
              .setOption(RaftStorage.StartupOption.RECOVER)
              .setStateMachine(adapter)
              .build();
      server = built;
      built.start();
      health.await(adapter.replayed());
      LogFiles.syncFolders(folder, GROUP);
    } catch (IOException | RuntimeException e) {
      close();
      try {
        adapter.unlockStorage();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw cannotOpen(e);
    }
  }

  @Override
  public byte[] append(byte[] entry) {
    if (entry.length > MAX_ENTRY_BYTES) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "The change takes %d MB of metadata, and the limit is %d MB. Make it in parts."
              .formatted(entry.length >> 20, MAX_ENTRY_BYTES >> 20));
    }
    health.check();
    try {
      RaftClientReply reply = health.await(submit(entry));
      if (!reply.isSuccess()) {
        throw outcomeUnknown(reply.getException());
      }
      return reply.getMessage().getContent().toByteArray();
    } catch (IOException | CompletionException e) {
      throw outcomeUnknown(e);
    }
  }

  @Override
  public void sync() {}

  @Override
  public boolean isAlone() {
    return true;
  }

  @Override
  public OptionalLong leader() {
    return OptionalLong.of(Node.FOUNDER);
  }

  @Override
  public void close() {
    RaftServer running = server;
    try {
      if (running != null) {
        closeOrAbandon(running);
      }
    } catch (ExecutionException e) {
      throw new SteleException(
          ErrorCode.IO_ERROR, "Cannot close the metadata log: " + rootCause(e), e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      health.stop(new IOException("it was closed"));
    }
  }

  /**
   * After its state machine has failed, Ratis can wait for ever on a request that it will never
   * answer. Every acknowledged entry is synced, so nothing is lost by leaving that wait behind.
   */
  private static void closeOrAbandon(RaftServer running)
      throws ExecutionException, InterruptedException {
    FutureTask<Boolean> closing =
        new FutureTask<>(
            () -> {
              running.close();
              return true;
            });
    Thread.ofPlatform().daemon().name("stele-log-close").start(closing);
    try {
      closing.get(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      closing.cancel(true);
    }
  }

  private CompletableFuture<RaftClientReply> submit(byte[] entry) throws IOException {
    return Objects.requireNonNull(server, "The log has not been started")
        .submitClientRequestAsync(
            RaftClientRequest.newBuilder()
                .setClientId(client)
                .setServerId(MEMBER)
                .setGroupId(GROUP)
                .setCallId(calls.incrementAndGet())
                .setType(RaftClientRequest.writeRequestType())
                .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
                .build());
  }

  private RaftProperties properties() {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new NoNetwork());
    RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toFile()));

    // A lone member has nobody to wait for, and nobody to yield to after a long pause.
    TimeDuration never = TimeDuration.valueOf(10_000, TimeUnit.DAYS);
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, TimeDuration.ONE_MILLISECOND);
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(
        properties, TimeDuration.ONE_MILLISECOND.multiply(2));
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, never);
    RaftServerConfigKeys.setCloseThreshold(properties, never);

    RaftServerConfigKeys.Log.Appender.setBufferByteLimit(
        properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + ENVELOPE_BYTES));
    RaftServerConfigKeys.Log.setWriteBufferSize(
        properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 2 * ENVELOPE_BYTES));
    // A snapshot purges only whole files, so they are small.
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf("512KB"));
    RaftServerConfigKeys.Log.setPreallocatedSize(properties, SizeInBytes.valueOf("256KB"));
    RaftServerConfigKeys.Log.setUnsafeFlushEnabled(properties, false);
    // Recording the commit index would cost a second synced write for each entry.
    RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);

    // Ratis offers a snapshot after every entry, and RatisMachine decides when to take one.
    RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(properties, true);
    RaftServerConfigKeys.Snapshot.setAutoTriggerThreshold(properties, 1);
    RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
    RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
    // LogFiles takes an empty log for a lost one.
    RaftServerConfigKeys.Log.setPurgePreservationLogNum(properties, 2);
    return properties;
  }

  private SteleException cannotOpen(Throwable failure) {
    String prefix = "Cannot open the metadata in " + folder + ": ";
    return switch (rootCause(failure)) {
      case SteleException known ->
          new SteleException(known.code(), prefix + known.getMessage(), failure);
      case FileSystemException denied ->
          new SteleException(ErrorCode.IO_ERROR, prefix + denied, failure);
      case Throwable other ->
          new SteleException(ErrorCode.CORRUPT_DATA, prefix + other.getMessage(), failure);
    };
  }

  private static SteleException outcomeUnknown(Throwable failure) {
    return new SteleException(
        ErrorCode.OUTCOME_UNKNOWN,
        "The metadata log failed, and the change may or may not have been committed: "
            + rootCause(failure).getMessage()
            + ". Retry a load under the same label.",
        failure);
  }

  private static Throwable rootCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null || failure instanceof SteleException ? failure : rootCause(cause);
  }
}
