package dev.stele.server.raft;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Stele departs from Ratis's defaults. */
final class RatisSettings {
  static final int MAX_ENTRY_BYTES = 32 << 20;

  /** Room for what Ratis puts around an entry. */
  private static final int ENVELOPE_BYTES = 1 << 10;

  /** A follower that is no further behind than this gets entries, and not a whole snapshot. */
  private static final int ENTRIES_KEPT_FOR_FOLLOWERS = 256;

  private RatisSettings() {}

  /**
   * The properties of one member.
   *
   * @param startsAlone whether it has nobody to wait for in its first election
   * @param staysAlone whether it can never have a peer
   */
  static RaftProperties of(
      Path folder, RaftTimeouts timeouts, boolean startsAlone, boolean staysAlone) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new RatisRpc.Type());
    RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toAbsolutePath().toFile()));

    RaftServerConfigKeys.Rpc.setTimeoutMin(properties, time(timeouts.electionMin()));
    RaftServerConfigKeys.Rpc.setTimeoutMax(properties, time(timeouts.electionMax()));
    if (startsAlone) {
      RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, time(Duration.ofMillis(1)));
      RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, time(Duration.ofMillis(2)));
    }
    // This is both the pause that makes a leader yield, and its rest after it lost its majority.
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(
        properties, time(staysAlone ? Wait.FOR_EVER : timeouts.electionMax().multipliedBy(2)));
    RaftServerConfigKeys.setCloseThreshold(properties, time(Wait.FOR_EVER));
    RaftServerConfigKeys.setStagingTimeout(properties, time(timeouts.patience()));
    // Writes relies on it for as long as it repeats an entry.
    RaftServerConfigKeys.RetryCache.setExpiryTime(
        properties, time(timeouts.write(MAX_ENTRY_BYTES).multipliedBy(2)));

    RaftServerConfigKeys.Log.Appender.setBufferByteLimit(
        properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + ENVELOPE_BYTES));
    RaftServerConfigKeys.Log.setWriteBufferSize(
        properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 2 * ENVELOPE_BYTES));
    RaftServerConfigKeys.Log.Appender.setSnapshotChunkSizeMax(
        properties, SizeInBytes.valueOf("2MB"));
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
    RaftServerConfigKeys.Log.setPurgePreservationLogNum(
        properties, staysAlone ? 2 : ENTRIES_KEPT_FOR_FOLLOWERS);
    return properties;
  }

  private static TimeDuration time(Duration duration) {
    return TimeDuration.valueOf(duration.toMillis(), TimeUnit.MILLISECONDS);
  }
}
