package dev.stele.engine.storage.local;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.file.SegmentFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a node finds in its folders when it starts. Finding it removes nothing.
 *
 * @param unused the files that may go once no older snapshot is read
 * @param unreadable packs with no sound index. A crash has mostly cut them short, but one may have
 *     the last copy of a segment that is lacking
 * @param lacking the segments that the node holds, by the metadata, and does not have
 */
public record Stocktaking(Set<Long> unused, Set<Long> unreadable, Set<SegmentRef> lacking) {
  private static final Logger LOG = LoggerFactory.getLogger(Stocktaking.class);

  private record Found(long fileId, long generation, long position) {}

  /** Puts the node's copies on record. The holders must be of its new epoch. */
  public static Stocktaking of(LocalCopies local, Holders holders, long self) {
    Set<Long> fileIds = local.fileIds();
    Map<SegmentRef, List<Found>> found = new HashMap<>();
    Map<Long, Long> bytes = new HashMap<>();
    Map<Long, IOException> unreadable = new HashMap<>();
    for (long fileId : fileIds) {
      try {
        bytes.put(fileId, survey(local, fileId, found));
      } catch (IOException e) {
        unreadable.put(fileId, e);
      }
    }
    Set<SegmentRef> lacking = new HashSet<>();
    for (SegmentRef segment : holders.segments()) {
      if (holders.of(segment).contains(self)) {
        if (bytes.containsKey(segment.fileId())) {
          note(found, segment, new Found(segment.fileId(), 0, segment.offset()));
        }
        if (!found.containsKey(segment)) {
          lacking.add(segment);
        }
      }
    }
    found.forEach(
        (segment, copies) -> {
          Found best = choose(local.files(), segment, copies);
          install(local, segment, best, bytes.getOrDefault(best.fileId(), 0L));
          if (!holders.sound(segment).contains(self)) {
            local.distrust(segment);
          }
        });
    Set<Long> unused = new HashSet<>(fileIds);
    unused.removeAll(local.usedFiles());
    unused.removeAll(unreadable.keySet());
    if (!lacking.isEmpty()) {
      unreadable.forEach(
          (id, e) -> LOG.warn("Cannot use {}: {}", local.files().describe(id), e.getMessage()));
    }
    return new Stocktaking(unused, Set.copyOf(unreadable.keySet()), lacking);
  }

  /** Notes the segments of a pack, and returns how many bytes of segments the file has. */
  private static long survey(LocalCopies local, long fileId, Map<SegmentRef, List<Found>> found)
      throws IOException {
    if (!FileIds.isPack(fileId)) {
      return local.files().size(fileId);
    }
    PackIndex index = PackIndex.read(local.files(), fileId);
    local.sawGeneration(index.generation());
    index
        .positions()
        .forEach((segment, at) -> note(found, segment, new Found(fileId, index.generation(), at)));
    return index.positions().keySet().stream().mapToLong(SegmentRef::length).sum();
  }

  private static void note(Map<SegmentRef, List<Found>> found, SegmentRef segment, Found copy) {
    found.computeIfAbsent(segment, _ -> new ArrayList<>(1)).add(copy);
  }

  /** The oldest sound copy, since a newer one may be of a pack that was not yet synced. */
  private static Found choose(SegmentFiles files, SegmentRef segment, List<Found> copies) {
    copies.sort(Comparator.comparingLong(Found::generation));
    for (Found copy : copies.subList(0, copies.size() - 1)) {
      if (WholeSegment.isSound(segment, SegmentCopy.in(files, copy.fileId(), copy.position()))) {
        return copy;
      }
    }
    return copies.getLast();
  }

  private static void install(LocalCopies local, SegmentRef segment, Found copy, long bytes) {
    try {
      local.install(copy.fileId(), bytes, Map.of(segment, copy.position()));
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot open the data files: " + e, e);
    }
  }
}
