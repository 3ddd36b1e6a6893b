package dev.stele.engine.replication;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.replication.SegmentReads.Range;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.segment.SegmentSource;
import dev.stele.engine.storage.tablet.RemoteCopies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads segments from the other nodes that hold them. Thread-safe. */
public final class PeerCopies implements RemoteCopies {
  /** Small reads fetch this much, since the next page of a column follows the last. */
  private static final int CHUNK_BYTES = 128 << 10;

  private static final long CACHE_BYTES = 16 << 20;
  private static final int ENTRY_OVERHEAD = 200;

  private final Metadata metadata;
  private final Peers peers;
  private final Cache<Chunk, byte[]> chunks =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .weigher((Chunk _, byte[] bytes) -> bytes.length + ENTRY_OVERHEAD)
          .expireAfterWrite(Duration.ofSeconds(10))
          .build();

  private record Chunk(long node, SegmentRef segment, long offset) {}

  public PeerCopies(Metadata metadata, Peers peers) {
    this.metadata = metadata;
    this.peers = peers;
  }

  @Override
  public <T> T read(SegmentRef segment, Function<SegmentCopy, T> reader, SteleException own) {
    Map<Long, SteleException> failures = new LinkedHashMap<>();
    failures.put(peers.self(), own);
    List<Long> holders = metadata.snapshot().holders().of(segment);
    for (long node : candidates(segment, holders)) {
      try {
        return reader.apply(new Copy(node, segment));
      } catch (SteleException e) {
        if (!SegmentSource.blamesCopy(e)) {
          throw e;
        }
        failures.put(node, e);
        if (e.code() == ErrorCode.CORRUPT_DATA) {
          suspect(node, segment);
        }
      }
    }
    if (!holders.isEmpty()) {
      failures.keySet().retainAll(holders);
    }
    throw failures.size() == 1 && failures.containsKey(peers.self())
        ? own
        : unreadable(segment, failures);
  }

  @Override
  public boolean answers(long node) {
    try {
      SegmentReads.Ranges none = new SegmentReads.Ranges(List.of());
      return peers.isAlive(node)
          && peers.ask(node, SegmentReads.READ, none, SegmentReads.READ_TIMEOUT).length == 0;
    } catch (SteleException _) {
      return false;
    }
  }

  /**
   * The holders, and then the other live backends. One of those has the segment if only an older
   * snapshot names it, or if it has moved and this node has not yet heard.
   */
  private List<Long> candidates(SegmentRef segment, List<Long> holders) {
    Snapshot snapshot = metadata.snapshot();
    List<Long> sound = snapshot.holders().sound(segment);
    List<Long> nodes = new ArrayList<>(holders);
    // Each tablet has its own first choice, which spreads the reads and keeps chunks useful.
    Collections.rotate(nodes, Long.hashCode(segment.tabletId()));
    nodes.sort(
        Comparator.comparing((Long node) -> !peers.isAlive(node))
            .thenComparing(node -> !sound.contains(node)));
    for (Node node : snapshot.cluster().backends()) {
      if (!holders.contains(node.id()) && (holders.isEmpty() || peers.isAlive(node.id()))) {
        nodes.add(node.id());
      }
    }
    nodes
        .subList(holders.size(), nodes.size())
        .sort(Comparator.comparing(it -> !peers.isAlive(it)));
    nodes.remove((Long) peers.self());
    return nodes;
  }

  /** The holder checks its copy, and replaces it if the fault is there. */
  private void suspect(long node, SegmentRef segment) {
    for (long offset = 0; offset < segment.length(); offset += CHUNK_BYTES) {
      chunks.invalidate(new Chunk(node, segment, offset));
    }
    SegmentReads.Segments request = new SegmentReads.Segments(List.of(segment));
    var _ = peers.call(node, SegmentReads.VERIFY, request, SegmentReads.VERIFY_TIMEOUT);
  }

  private SteleException unreadable(SegmentRef segment, Map<Long, SteleException> failures) {
    Snapshot snapshot = metadata.snapshot();
    String table =
        snapshot
            .allTables()
            .filter(state -> state.hasTablet(segment.tabletId()))
            .map(state -> " of " + state.descriptor().name())
            .findAny()
            .orElse("");
    boolean corrupt =
        failures.values().stream().allMatch(failure -> failure.code() == ErrorCode.CORRUPT_DATA);
    String reasons =
        failures.entrySet().stream()
            .map(
                each -> Reasons.of(snapshot.cluster(), each.getKey(), each.getValue().getMessage()))
            .collect(Collectors.joining(" "));
    return new SteleException(
        corrupt ? ErrorCode.CORRUPT_DATA : ErrorCode.UNAVAILABLE,
        "No backend can serve tablet %d%s. %s".formatted(segment.tabletId(), table, reasons));
  }

  private final class Copy implements SegmentCopy {
    private final long node;
    private final SegmentRef segment;

    Copy(long node, SegmentRef segment) {
      this.node = node;
      this.segment = segment;
    }

    @Override
    public void read(long offset, byte[] target) {
      for (int done = 0; done < target.length; ) {
        long at = offset + done;
        int left = target.length - done;
        boolean direct = left >= CHUNK_BYTES || left == segment.length();
        int skipped = direct ? 0 : (int) (at % CHUNK_BYTES);
        byte[] bytes =
            direct ? fetch(at, Math.min(left, SegmentReads.PIECE_BYTES)) : chunk(at - skipped);
        int length = Math.min(left, bytes.length - skipped);
        if (length <= 0) {
          throw new SteleException(
              ErrorCode.CORRUPT_DATA, "A page reaches past the end, at " + place(at));
        }
        System.arraycopy(bytes, skipped, target, done, length);
        done += length;
      }
    }

    @Override
    public String place(long offset) {
      return "offset " + offset + " of the copy on backend " + node;
    }

    /** Two threads may both fetch a chunk, so that neither waits inside the cache. */
    private byte[] chunk(long offset) {
      Chunk key = new Chunk(node, segment, offset);
      byte[] bytes = chunks.getIfPresent(key);
      if (bytes == null) {
        bytes = fetch(offset, Math.clamp(segment.length() - offset, 0, CHUNK_BYTES));
        chunks.put(key, bytes);
      }
      return bytes;
    }

    private byte[] fetch(long offset, int length) {
      SegmentReads.Ranges request =
          new SegmentReads.Ranges(List.of(new Range(segment, offset, length)));
      return peers.ask(node, SegmentReads.READ, request, SegmentReads.READ_TIMEOUT);
    }
  }
}
