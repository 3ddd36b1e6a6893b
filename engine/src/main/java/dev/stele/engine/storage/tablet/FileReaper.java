package dev.stele.engine.storage.tablet;

import dev.stele.engine.metadata.Command;
import dev.stele.engine.metadata.DataCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Removes a file once none of its segments is in the latest snapshot or in a leased one. It learns
 * of a file only from the commit that names it, so it never touches one that is still being written
 * or whose commit is in doubt. Thread-safe.
 */
public final class FileReaper {
  private final Metadata metadata;
  private final SegmentStore store;
  private final Queue<Commit> commits = new ConcurrentLinkedQueue<>();

  /** The segments of {@link #seen}, each with the first snapshot that has it. */
  private final Map<SegmentRef, Long> births = new HashMap<>();

  private final Map<Long, Usage> files = new ConcurrentHashMap<>();
  private List<Retired> retired = new ArrayList<>();
  private Snapshot seen;

  /**
   * How much of a file is needed.
   *
   * @param liveBytes in segments of the latest snapshot
   * @param segments those, and those that a lease keeps
   */
  public record Usage(long bytes, long liveBytes, int segments) {
    private Usage plus(long moreLiveBytes, int moreSegments) {
      return new Usage(bytes, liveBytes + moreLiveBytes, segments + moreSegments);
    }
  }

  private record Commit(@Nullable Command command, Snapshot after) {}

  /** A segment that is in no snapshot before {@code from}, nor in any from {@code to} on. */
  private record Retired(SegmentRef segment, long from, long to) {}

  private FileReaper(Metadata metadata, SegmentStore store) {
    this.metadata = metadata;
    this.store = store;
    this.seen = metadata.snapshot();
  }

  /**
   * Removes every file that the metadata does not name, and follows it from then on. Call it once
   * all of the metadata is recovered, and before any load.
   */
  public static FileReaper start(Metadata metadata, SegmentStore store) {
    FileReaper reaper = new FileReaper(metadata, store);
    reaper.seen.segments().forEach(segment -> reaper.add(segment, 0));
    store.fileIds().stream().filter(id -> !reaper.files.containsKey(id)).forEach(store::discard);
    metadata.observe((command, after) -> reaper.commits.add(new Commit(command, after)));
    return reaper;
  }

  /** Removes the files, and drops the cached pages, that nothing can read any more. */
  public synchronized void reap() {
    boolean changed = catchUp();
    List<Retired> leased = new ArrayList<>();
    List<SegmentRef> unread = new ArrayList<>();
    for (Retired each : retired) {
      if (metadata.isLeased(each.from(), each.to())) {
        leased.add(each);
      } else {
        unread.add(each.segment());
      }
    }
    retired = leased;
    if (changed || !unread.isEmpty()) {
      store.forget(unread, seen);
    }
    for (SegmentRef segment : unread) {
      if (change(segment.fileId(), 0, -1).segments() == 0) {
        files.remove(segment.fileId());
        store.discard(segment.fileId());
      }
    }
  }

  /** As of the last {@link #reap}. A file committed since then counts as empty. */
  public Usage usage(long fileId) {
    return files.getOrDefault(fileId, new Usage(0, 0, 0));
  }

  /** Retires the segments that the commits since the last call have removed. */
  private boolean catchUp() {
    Snapshot before = seen;
    List<SegmentRef> added = new ArrayList<>();
    for (int left = commits.size(); left > 0; left--) {
      Commit commit = commits.remove();
      seen = commit.after();
      if (commit.command() instanceof DataCommand.ChangeRows rows) {
        for (SegmentState segment : rows.change().added()) {
          add(segment.ref(), seen.sequence());
          added.add(segment.ref());
        }
      }
    }
    if (seen.sequence() == before.sequence()) {
      return false;
    }
    // A segment that came and went in between is in neither snapshot.
    Set<SegmentRef> gone = new HashSet<>(added);
    SegmentChanges.lost(seen, before).forEach(gone::remove);
    gone.addAll(SegmentChanges.lost(before, seen));
    for (SegmentRef segment : gone) {
      long birth = Objects.requireNonNull(births.remove(segment));
      retired.add(new Retired(segment, birth, seen.sequence()));
      change(segment.fileId(), -segment.length(), 0);
    }
    return true;
  }

  private void add(SegmentRef segment, long sequence) {
    births.put(segment, sequence);
    files.computeIfAbsent(segment.fileId(), id -> new Usage(size(id), 0, 0));
    change(segment.fileId(), segment.length(), 1);
  }

  private Usage change(long fileId, long liveBytes, int segments) {
    Usage usage = usage(fileId).plus(liveBytes, segments);
    files.put(fileId, usage);
    return usage;
  }

  private long size(long fileId) {
    try {
      return store.files().size(fileId);
    } catch (IOException _) {
      // Whoever reads the file reports the fault. It only must not be taken for a sparse one.
      return 0;
    }
  }
}
