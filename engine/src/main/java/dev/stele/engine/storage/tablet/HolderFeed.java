package dev.stele.engine.storage.tablet;

import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queues the snapshots that changed the holders, for one background task. Thread-safe. */
public final class HolderFeed {
  private List<Change> changes = new ArrayList<>();
  private @Nullable Holders last;

  /**
   * A snapshot's holders.
   *
   * @param whole whether any segment may have changed, and not only the {@link Holders#touched}
   */
  public record Change(long sequence, Holders holders, boolean whole) {}

  /** The first change is a whole one. */
  public HolderFeed(Metadata metadata) {
    synchronized (this) {
      metadata.observe((command, after) -> add(after, command == null));
      add(metadata.snapshot(), true);
    }
  }

  /** The changes since the last call, in order. */
  public synchronized List<Change> take() {
    List<Change> taken = changes;
    changes = new ArrayList<>();
    return taken;
  }

  @SuppressWarnings("ReferenceEquality") // A command that leaves the holders alone shares them.
  private synchronized void add(Snapshot snapshot, boolean whole) {
    if (whole || snapshot.holders() != last) {
      last = snapshot.holders();
      changes.add(new Change(snapshot.sequence(), snapshot.holders(), whole));
    }
  }
}
