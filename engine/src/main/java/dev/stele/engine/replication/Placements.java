package dev.stele.engine.replication;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletPlace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where each tablet belongs, by id. It is worked out again only for the tables whose definitions
 * have changed, or for all when the cluster has. Not thread-safe.
 */
final class Placements {
  private final Map<Long, TabletPlace> tablets = new HashMap<>();
  private Set<TableDescriptor> tables = identitySet();
  private Snapshot seen = Snapshot.EMPTY;

  /** Follows the metadata, and says whether a tablet that was known now belongs elsewhere. */
  @SuppressWarnings("ReferenceEquality") // Snapshots share the parts that a command leaves alone.
  boolean update(Snapshot snapshot) {
    Cluster cluster = snapshot.cluster();
    boolean moved = cluster != seen.cluster();
    if (snapshot.databases() != seen.databases() || snapshot.bin() != seen.bin()) {
      Set<TableDescriptor> before = tables;
      tables = identitySet();
      snapshot.allTables().map(TableState::descriptor).forEach(tables::add);
      List<TabletPlace> added = new ArrayList<>();
      for (TableDescriptor table : tables) {
        if (!before.remove(table)) {
          TabletPlace.all(table).forEach(added::add);
        }
      }
      for (TabletPlace tablet : added) {
        TabletPlace old = tablets.get(tablet.id());
        moved |= old != null && !old.replicas(cluster).equals(tablet.replicas(cluster));
      }
      before.stream().flatMap(TabletPlace::all).forEach(tablet -> tablets.remove(tablet.id()));
      added.forEach(tablet -> tablets.put(tablet.id(), tablet));
    }
    seen = snapshot;
    return moved;
  }

  /** Null for a tablet that is gone, as that of a staged segment may be. */
  @Nullable TabletPlace find(long tabletId) {
    return tablets.get(tabletId);
  }

  /** None for a tablet that is gone. */
  List<Long> replicas(long tabletId) {
    TabletPlace tablet = find(tabletId);
    return tablet == null ? List.of() : tablet.replicas(seen.cluster());
  }

  private static Set<TableDescriptor> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
