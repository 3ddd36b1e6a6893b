package dev.stele.engine.storage.compaction;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.StorageMedium;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletState;
import dev.stele.engine.storage.compaction.SizeTiers.Effort;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.tablet.FileReaper;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Decides what to rewrite in a table. Thread-safe. */
final class JobPlanner {
  private static final double BUSY_LIVE_SHARE = 0.25;
  private static final double QUIET_LIVE_SHARE = 0.8;

  /** A smaller file of a busy tablet is not repacked, since a merge will soon take its rows. */
  private static final long BUSY_MIN_FILE_BYTES = 4 << 20;

  private final SegmentFiles files;
  private final FileReaper reaper;
  private final Clock clock;

  /** Segments that memory, and not their number of rows, was found to keep from growing. */
  private final Set<SegmentRef> full = ConcurrentHashMap.newKeySet();

  private interface TabletRule {
    List<Job> jobs(long tabletId, TabletState tablet, Tier tier);
  }

  JobPlanner(SegmentFiles files, FileReaper reaper, Clock clock) {
    this.files = files;
    this.reaper = reaper;
    this.clock = clock;
  }

  /** Routine work. Tablets whose rows last changed at or before {@code quietSince} get more. */
  List<Job> routine(TableState table, long quietSince) {
    boolean merges = mergesByItself(table);
    return plan(
        table,
        (_, tablet, tier) -> {
          Effort effort = tablet.rowsVersion() <= quietSince ? Effort.QUIET : Effort.BUSY;
          List<Job> jobs = merges ? merges(tablet, effort, tier) : List.of();
          return jobs.isEmpty() ? copies(tablet, effort, tier) : jobs;
        });
  }

  List<Job> full(TableState table) {
    return plan(table, (_, tablet, tier) -> merges(tablet, Effort.FULL, tier));
  }

  List<Job> missingIndexes(TableState table) {
    PageCache noCache = new PageCache(0);
    return plan(
        table,
        (_, tablet, tier) ->
            tablet.segments().stream()
                .filter(
                    each ->
                        new Segment(table.descriptor(), each.ref(), files, noCache).lacksIndex())
                .map(each -> new Job(Job.Kind.MERGE, List.of(each), tier))
                .toList());
  }

  /** The merges of those tablets that writers should wait for. */
  List<Job> overdue(TableState table) {
    return plan(
        table,
        (id, tablet, tier) -> isBehind(table, id) ? merges(tablet, Effort.BUSY, tier) : List.of());
  }

  boolean isBehind(TableState table, long tabletId) {
    TabletState tablet = table.tablet(tabletId);
    return SizeTiers.mayBeBehind(tablet.segments().size())
        && mergesByItself(table)
        && new SizeTiers(tablet.segments(), full).isBehind();
  }

  /** Notes segments that memory let take no more rows, so that no merge is tried again in vain. */
  void markFull(List<SegmentRef> segments) {
    full.addAll(segments);
  }

  void forgetRemovedFiles() {
    full.removeIf(segment -> reaper.usage(segment.fileId()).segments() == 0);
  }

  /** Every tablet's first job comes before any second one, so that commits can be shared. */
  private List<Job> plan(TableState table, TabletRule rule) {
    List<List<Job>> turns = new ArrayList<>();
    for (PartitionDescriptor partition : table.descriptor().partitions()) {
      Optional<StorageMedium> medium = partition.placement().mediumAt(clock.millis());
      boolean cold = files.has(Tier.COLD) && medium.equals(Optional.of(StorageMedium.HDD));
      for (long id : partition.tabletIds()) {
        List<Job> jobs = rule.jobs(id, table.tablet(id), cold ? Tier.COLD : Tier.HOT);
        for (int turn = 0; turn < jobs.size(); turn++) {
          if (turn == turns.size()) {
            turns.add(new ArrayList<>());
          }
          turns.get(turn).add(jobs.get(turn));
        }
      }
    }
    return turns.stream().flatMap(List::stream).toList();
  }

  private List<Job> merges(TabletState tablet, Effort effort, Tier tier) {
    return new SizeTiers(tablet.segments(), full)
        .runs(effort).stream().map(run -> new Job(Job.Kind.MERGE, run, tier)).toList();
  }

  private List<Job> copies(TabletState tablet, Effort effort, Tier tier) {
    Predicate<Long> misplaced =
        fileId -> Tier.of(fileId) != tier || isSparse(reaper.usage(fileId), effort);
    return tablet.segments().stream()
        .filter(segment -> misplaced.test(segment.ref().fileId()))
        .map(segment -> new Job(Job.Kind.COPY, List.of(segment), tier))
        .toList();
  }

  private static boolean isSparse(FileReaper.Usage file, Effort effort) {
    return effort == Effort.BUSY
        ? file.bytes() >= BUSY_MIN_FILE_BYTES && file.liveBytes() < file.bytes() * BUSY_LIVE_SHARE
        : file.liveBytes() < file.bytes() * QUIET_LIVE_SHARE;
  }

  private static boolean mergesByItself(TableState table) {
    return !Boolean.parseBoolean(table.descriptor().properties().get("disable_auto_compaction"));
  }
}
