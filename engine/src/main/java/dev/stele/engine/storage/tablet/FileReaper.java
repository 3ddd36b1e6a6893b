package dev.stele.engine.storage.tablet;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentFiles;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes files once nothing can read them. Whatever can read a segment, be it a snapshot, a
 * prepared query or a running scan, holds that segment's one {@link SegmentRef} object. So a file
 * can go when the garbage collector has found all its references unreachable, and readers have
 * nothing to release. Thread-safe.
 */
final class FileReaper {
  private static final Logger LOG = LoggerFactory.getLogger(FileReaper.class);
  private static final Cleaner CLEANER = Cleaner.create();

  private final SegmentFiles files;

  /** By file, the dropped segments that may still be read. */
  private final Map<Long, Integer> readable = new HashMap<>();

  /** Files whose every segment was dropped. */
  private final Set<Long> doomed = new HashSet<>();

  FileReaper(SegmentFiles files) {
    this.files = files;
  }

  /** Takes segments that the metadata no longer has, and the files that it still refers to. */
  synchronized void retire(Collection<SegmentRef> dropped, Set<Long> liveFiles) {
    for (SegmentRef ref : dropped) {
      long fileId = ref.fileId();
      readable.merge(fileId, 1, Integer::sum);
      if (!liveFiles.contains(fileId)) {
        doomed.add(fileId);
      }
      CLEANER.register(ref, () -> forget(fileId));
    }
  }

  /** Deletes a file now. A failure only wastes space, until the next start tries again. */
  void delete(long fileId) {
    try {
      files.delete(fileId);
    } catch (IOException e) {
      LOG.warn("Cannot remove the unused file {}", files.describe(fileId), e);
    }
  }

  private void forget(long fileId) {
    if (wasLast(fileId)) {
      delete(fileId);
    }
  }

  private synchronized boolean wasLast(long fileId) {
    return readable.merge(fileId, -1, Integer::sum) == 0
        && readable.remove(fileId) != null
        && doomed.remove(fileId);
  }
}
