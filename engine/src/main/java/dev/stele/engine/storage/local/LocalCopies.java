package dev.stele.engine.storage.local;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.segment.SegmentSource;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where this node keeps its copy of each segment. A file goes with the last of its copies, and a
 * copy never goes while it is <i>pinned</i>. Whoever adds a copy, or tells anyone that it is here,
 * pins it first. Thread-safe.
 */
public final class LocalCopies implements SegmentSource, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalCopies.class);

  private final SegmentFiles files;
  private final AtomicLong generation = new AtomicLong();
  private final Map<SegmentRef, Location> locations = new ConcurrentHashMap<>();
  private final Map<Long, Contents> contents = new ConcurrentHashMap<>();
  private final Set<SegmentRef> damaged = ConcurrentHashMap.newKeySet();

  /** Those of the damaged copies that may not be synced, which no reading of them can show. */
  private final Set<SegmentRef> distrusted = ConcurrentHashMap.newKeySet();

  private final Map<SegmentRef, Integer> pins = new HashMap<>();
  private final Set<SegmentRef> unpinned = new HashSet<>();
  private final Set<SegmentRef> newlyDamaged = new HashSet<>();
  private final Set<Long> changedFiles = new HashSet<>();
  private boolean closed;

  record Location(long fileId, long position) {}

  /**
   * A file's copies.
   *
   * @param bytes of all the segments that it was written with
   */
  record Contents(long bytes, Set<SegmentRef> segments) {}

  /** No copies as yet. */
  public LocalCopies(SegmentFiles files) {
    this.files = files;
  }

  public SegmentFiles files() {
    return files;
  }

  /**
   * Reads this node's copy, and notes if it fails. A segment that has no copy on record is looked
   * for in the file that it was built in, which is where its writer has it.
   */
  @Override
  public <T> T read(SegmentRef segment, Function<SegmentCopy, T> reader) {
    while (true) {
      Location at = locations.get(segment);
      try {
        return reader.apply(
            at == null
                ? SegmentCopy.in(files, segment.fileId(), segment.offset())
                : SegmentCopy.in(files, at.fileId(), at.position()));
      } catch (SteleException e) {
        if (!SegmentSource.blamesCopy(e) || isStillAt(segment, at, e)) {
          throw e;
        }
      }
    }
  }

  public boolean has(SegmentRef segment) {
    return locations.containsKey(segment);
  }

  /** Whether there is a synced copy in which no fault has been found. */
  public boolean isSound(SegmentRef segment) {
    return has(segment) && !damaged.contains(segment);
  }

  /** Reads the whole copy, and says if it is sound. One that only seemed damaged counts again. */
  public boolean verify(SegmentRef segment) {
    try {
      return has(segment)
          && !distrusted.contains(segment)
          && read(
              segment,
              copy -> {
                requireFile(segment);
                WholeSegment.read(segment, copy, _ -> {});
                damaged.remove(segment);
                return true;
              });
    } catch (SteleException _) {
      return false;
    }
  }

  public List<SegmentRef> segments() {
    return List.copyOf(locations.keySet());
  }

  /** The segments whose file seems to be gone. */
  public List<SegmentRef> inMissingFiles() {
    Set<Long> missing = new HashSet<>(contents.keySet());
    missing.removeAll(fileIds());
    return missing.stream().flatMap(id -> contents(id).segments().stream()).toList();
  }

  /** The files in the folders, whether or not they have a copy on record. */
  public Set<Long> fileIds() {
    try {
      return files.list();
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot list the segment files: " + e, e);
    }
  }

  public synchronized void pin(Collection<SegmentRef> segments) {
    segments.forEach(segment -> pins.merge(segment, 1, Integer::sum));
  }

  public synchronized void unpin(Collection<SegmentRef> segments) {
    for (SegmentRef segment : segments) {
      if (pins.computeIfPresent(segment, (_, count) -> count == 1 ? null : count - 1) == null) {
        unpinned.add(segment);
      }
    }
  }

  /** Takes over, from their writer, the files in which these pinned segments were built. */
  public void adopt(Collection<SegmentRef> segments) {
    Map<Long, Map<SegmentRef, Long>> byFile = new HashMap<>();
    for (SegmentRef each : segments) {
      byFile.computeIfAbsent(each.fileId(), _ -> new HashMap<>()).put(each, each.offset());
    }
    byFile.forEach(this::adopt);
  }

  /**
   * Removes a copy unless it has been pinned since the last {@link #takeUnpinned}, or is found to
   * be needed once it is known not to have been.
   */
  public void removeUnless(SegmentRef segment, Predicate<SegmentRef> needed) {
    List<Long> emptied = new ArrayList<>();
    synchronized (this) {
      boolean pinned = pins.containsKey(segment) || unpinned.contains(segment);
      if (!closed && has(segment) && !pinned && !needed.test(segment)) {
        detach(segment, locations.remove(segment), emptied);
      }
    }
    emptied.forEach(this::discard);
  }

  /**
   * Removes a file, unless it has a copy on record. A failure wastes space until the next start.
   */
  public void discard(long fileId) {
    synchronized (this) {
      if (closed || contents.containsKey(fileId)) {
        return;
      }
    }
    try {
      files.delete(fileId);
    } catch (IOException e) {
      LOG.warn("Cannot remove the unused file {}: {}", files.describe(fileId), e.toString());
    }
  }

  /** The segments that have lost their last pin since the last call. */
  public synchronized List<SegmentRef> takeUnpinned() {
    return take(unpinned);
  }

  /** The segments whose copy has been found damaged since the last call. */
  public synchronized List<SegmentRef> takeDamaged() {
    return take(newlyDamaged);
  }

  /** From now on no file is taken on or removed, since the folders may be another engine's. */
  @Override
  public synchronized void close() {
    closed = true;
    try {
      files.close();
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot close the segment files: " + e, e);
    }
  }

  /** The files that have come, or lost a copy, since the last call. */
  synchronized List<Long> takeChangedFiles() {
    return take(changedFiles);
  }

  synchronized Contents contents(long fileId) {
    Contents found = contents.getOrDefault(fileId, new Contents(0, Set.of()));
    return new Contents(found.bytes(), Set.copyOf(found.segments()));
  }

  /** The files that have a copy on record. */
  public Set<Long> usedFiles() {
    return Set.copyOf(contents.keySet());
  }

  long nextGeneration() {
    return generation.incrementAndGet();
  }

  void sawGeneration(long seen) {
    generation.accumulateAndGet(seen, Math::max);
  }

  /** Lets a copy be read, but does not count on it: it may be damaged, or not synced. */
  void distrust(SegmentRef segment) {
    distrusted.add(segment);
    damaged.add(segment);
  }

  /** Records the copies in a synced file, in place of earlier ones. */
  void install(long fileId, long bytes, Map<SegmentRef, Long> positions) throws IOException {
    List<Long> emptied = new ArrayList<>();
    synchronized (this) {
      if (closed) {
        throw new IOException("The node is stopping");
      }
      Contents file = contents.computeIfAbsent(fileId, _ -> new Contents(bytes, new HashSet<>()));
      positions.forEach(
          (segment, position) -> {
            if (file.segments().add(segment)) {
              detach(segment, locations.put(segment, new Location(fileId, position)), emptied);
            }
          });
      changedFiles.add(fileId);
    }
    emptied.forEach(this::discard);
  }

  /**
   * Only being on record saves a file from its writer, so a disk's passing fault must not count.
   */
  private void adopt(long fileId, Map<SegmentRef, Long> positions) {
    long bytes;
    try {
      bytes = files.size(fileId);
    } catch (NoSuchFileException _) {
      // Its writer has dropped a file that it did not need, or else repair reports the loss.
      return;
    } catch (IOException _) {
      bytes = positions.keySet().stream().mapToLong(SegmentRef::length).sum();
    }
    try {
      install(fileId, bytes, positions);
    } catch (IOException e) {
      LOG.debug("The next start takes over {}: {}", files.describe(fileId), e.toString());
    }
  }

  /**
   * Fails unless the next start would find the copy. A file that is open can be read after its
   * removal, and a pack's segments after the loss of its index.
   */
  private void requireFile(SegmentRef segment) {
    Location at = locations.get(segment);
    if (at == null) {
      return;
    }
    try {
      if (FileIds.isPack(at.fileId())) {
        var _ = PackIndex.readChecked(files, at.fileId());
      } else {
        long _ = files.size(at.fileId());
      }
    } catch (IOException e) {
      throw new SteleException(
          ErrorCode.IO_ERROR, "Cannot use " + files.describe(at.fileId()) + ": " + e, e);
    }
  }

  /** False if the copy has moved, so that the failure says nothing about it. */
  private synchronized boolean isStillAt(
      SegmentRef segment, @Nullable Location at, SteleException failure) {
    if (!Objects.equals(at, locations.get(segment))) {
      return false;
    }
    if (at != null && damaged.add(segment)) {
      LOG.warn("A copy of tablet {} is damaged: {}", segment.tabletId(), failure.getMessage());
      newlyDamaged.add(segment);
    }
    return true;
  }

  private void detach(SegmentRef segment, @Nullable Location from, List<Long> emptied) {
    if (from != null) {
      distrusted.remove(segment);
      damaged.remove(segment);
      Set<SegmentRef> left = Objects.requireNonNull(contents.get(from.fileId())).segments();
      left.remove(segment);
      changedFiles.add(from.fileId());
      if (left.isEmpty()) {
        contents.remove(from.fileId());
        emptied.add(from.fileId());
      }
    }
  }

  private static <T> List<T> take(Set<T> news) {
    List<T> taken = List.copyOf(news);
    // Clearing takes time by the set's greatest size, even if it is empty.
    taken.forEach(news::remove);
    return taken;
  }
}
