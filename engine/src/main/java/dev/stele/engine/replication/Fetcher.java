package dev.stele.engine.replication;

import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.local.PackWriter;
import dev.stele.engine.storage.segment.SegmentSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies committed segments to this node, from whichever node has them sound. Not thread-safe. */
final class Fetcher {
  private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final LocalCopies local;
  private final SegmentSource source;
  private @Nullable String lastFailure;

  Fetcher(LocalCopies local, SegmentSource source) {
    this.local = local;
    this.source = source;
  }

  /** Copies as many of these pinned segments as it can into one pack. */
  void fetch(List<SegmentRef> segments, Tier tier) {
    if (segments.isEmpty()) {
      return;
    }
    long start = System.nanoTime();
    String failure = null;
    try (PackWriter pack = new PackWriter(local, tier)) {
      for (SegmentRef segment : segments) {
        try {
          long _ = source.read(segment, copy -> pack.add(segment, copy));
        } catch (SteleException e) {
          failure = e.getMessage();
          // Each failure may take a timeout, and the node's other repairs wait meanwhile.
          if (System.nanoTime() - start > PATIENCE.toNanos()) {
            break;
          }
        }
      }
      pack.install();
    } catch (IOException | UncheckedIOException e) {
      failure = e.toString();
    }
    if (failure != null && !failure.equals(lastFailure)) {
      LOG.warn("Some segments could not be copied here, and will be tried again: {}", failure);
    }
    lastFailure = failure;
  }
}
