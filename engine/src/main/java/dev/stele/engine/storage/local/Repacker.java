package dev.stele.engine.storage.local;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.Tier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves this node's copies into new packs: out of files that are mostly unused, and into the folder
 * in which they belong. Not thread-safe.
 */
public final class Repacker {
  private static final Logger LOG = LoggerFactory.getLogger(Repacker.class);
  private static final Duration QUIET_AFTER = Duration.ofSeconds(3);
  private static final Duration REST = Duration.ofSeconds(10);
  private static final double BUSY_LIVE_SHARE = 0.25;
  private static final double QUIET_LIVE_SHARE = 0.8;

  /** A smaller file that has just changed is left alone, since a merge will soon take its rows. */
  private static final long BUSY_MIN_FILE_BYTES = 4 << 20;

  private static final long FULL_PACK_BYTES = 32 << 20;
  private static final long BYTES_PER_RUN = 256 << 20;

  private final LocalCopies local;
  private final Metadata metadata;
  private final Clock clock;
  private final TierPolicy tiers;

  /** The files to look at, each with the time of its last change. */
  private final Map<Long, Long> unsettled = new LinkedHashMap<>();

  private List<PartitionDescriptor> coldPartitions = List.of();
  private Set<Long> coldTablets = Set.of();
  private long failedMillis;

  public Repacker(LocalCopies local, Metadata metadata, Clock clock) {
    this.local = local;
    this.metadata = metadata;
    this.clock = clock;
    this.tiers = new TierPolicy(local.files(), clock);
  }

  /** Does some of the moves that are due. What fails is logged, and left for later. */
  public void run() {
    local.takeChangedFiles().forEach(id -> unsettled.put(id, clock.millis()));
    if (local.files().has(Tier.COLD)) {
      followCooldowns();
    }
    if (!hasPassed(REST, failedMillis)) {
      return;
    }
    List<SegmentRef> due = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Map.Entry<Long, Long>> files = unsettled.entrySet().iterator();
        files.hasNext() && bytes < BYTES_PER_RUN; ) {
      Map.Entry<Long, Long> file = files.next();
      boolean quiet = hasPassed(QUIET_AFTER, file.getValue());
      List<SegmentRef> leaving = leaving(file.getKey(), quiet);
      due.addAll(leaving);
      bytes += leaving.stream().mapToLong(SegmentRef::length).sum();
      if (quiet && leaving.isEmpty()) {
        files.remove();
      }
    }
    try {
      for (Tier tier : Tier.values()) {
        Iterator<SegmentRef> segments = due.stream().filter(it -> tier(it) == tier).iterator();
        while (segments.hasNext()) {
          fillPack(tier, segments);
        }
      }
    } catch (IOException | UncheckedIOException | SteleException e) {
      failedMillis = clock.millis();
      LOG.warn("Moving segments to a new file failed, and will be tried again: {}", e.toString());
    }
  }

  private void followCooldowns() {
    List<PartitionDescriptor> cold =
        metadata
            .snapshot()
            .allTables()
            .flatMap(table -> table.descriptor().partitions().stream())
            .filter(partition -> tiers.of(partition) == Tier.COLD)
            .toList();
    if (!cold.equals(coldPartitions)) {
      coldPartitions = cold;
      coldTablets = new HashSet<>();
      cold.forEach(partition -> coldTablets.addAll(partition.tabletIds()));
      local.usedFiles().forEach(id -> unsettled.putIfAbsent(id, 0L));
    }
  }

  /** A damaged copy stays for repair to replace, which changes the file again. */
  private List<SegmentRef> leaving(long fileId, boolean quiet) {
    LocalCopies.Contents file = local.contents(fileId);
    long liveBytes = file.segments().stream().mapToLong(SegmentRef::length).sum();
    boolean sparse =
        quiet
            ? liveBytes < file.bytes() * QUIET_LIVE_SHARE
            : file.bytes() >= BUSY_MIN_FILE_BYTES && liveBytes < file.bytes() * BUSY_LIVE_SHARE;
    return file.segments().stream()
        .filter(segment -> sparse || tier(segment) != Tier.of(fileId))
        .filter(local::isSound)
        // What only an old snapshot has will soon go.
        .filter(metadata.snapshot().holders()::has)
        .toList();
  }

  private void fillPack(Tier tier, Iterator<SegmentRef> segments) throws IOException {
    List<SegmentRef> batch = new ArrayList<>();
    for (long bytes = 0; bytes < FULL_PACK_BYTES && segments.hasNext(); ) {
      batch.add(segments.next());
      bytes += batch.getLast().length();
    }
    local.pin(batch);
    try (PackWriter pack = new PackWriter(local, tier)) {
      for (SegmentRef segment : batch) {
        if (local.has(segment)) {
          long _ = local.read(segment, copy -> pack.add(segment, copy));
        }
      }
      pack.install();
    } finally {
      local.unpin(batch);
    }
  }

  private Tier tier(SegmentRef segment) {
    return coldTablets.contains(segment.tabletId()) ? Tier.COLD : Tier.HOT;
  }

  /** The clock may have been set back. */
  private boolean hasPassed(Duration time, long sinceMillis) {
    return Math.abs(clock.millis() - sinceMillis) >= time.toMillis();
  }
}
