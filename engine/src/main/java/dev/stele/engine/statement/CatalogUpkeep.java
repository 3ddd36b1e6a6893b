package dev.stele.engine.statement;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.NewPartition;
import dev.stele.engine.metadata.RecycleBin;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.statement.definition.Occasion;
import dev.stele.engine.statement.definition.PartitionSchedule;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The changes to the catalog that no statement asks for: those that the passing of time brings. */
public final class CatalogUpkeep {
  /** How often {@link #run} should be called. */
  public static final Duration INTERVAL = Duration.ofMinutes(1);

  /** How long the recycle bin keeps what was dropped. */
  static final Duration BIN_TIME = Duration.ofDays(1);

  private static final Logger LOG = LoggerFactory.getLogger(CatalogUpkeep.class);

  private final Metadata metadata;
  private final Peers peers;
  private final Clock clock;

  public CatalogUpkeep(Metadata metadata, Peers peers, Clock clock) {
    this.metadata = metadata;
    this.peers = peers;
    this.clock = clock;
  }

  /**
   * On the leader, creates and drops the partitions that are due, and erases what the bin has kept
   * long enough. A node that only thinks it leads does no harm: each command names what it read.
   */
  public void run() {
    if (!peers.isLeader()) {
      return;
    }
    metadata.sync();
    Occasion occasion = new Occasion(clock);
    for (TableState table : metadata.snapshot().tables().toList()) {
      try {
        keepSchedule(metadata, table, occasion);
      } catch (SteleException e) {
        LOG.warn(
            "The partitions of {} could not be brought up to date: {}",
            table.descriptor().name(),
            e.getMessage());
      }
    }
    long cutoff = occasion.instant().minus(BIN_TIME).toEpochMilli();
    List<RecycleBin.Receipt> expired =
        metadata.snapshot().bin().items().stream()
            .map(RecycleBin.Item::receipt)
            .filter(receipt -> receipt.timeMillis() <= cutoff)
            .toList();
    if (!expired.isEmpty()) {
      metadata.submit(new CatalogCommand.Erase(expired));
    }
  }

  /** Expired partitions go to the recycle bin, so that a mistyped rule loses nothing at once. */
  static void keepSchedule(Metadata metadata, TableState state, Occasion occasion) {
    TableDescriptor table = state.descriptor();
    Map<Long, CatalogCommand.Disposal> expired =
        PartitionSchedule.expired(state, occasion).stream()
            .collect(Collectors.toMap(PartitionDescriptor::id, _ -> occasion.disposal(false)));
    if (!expired.isEmpty()) {
      metadata.submit(new CatalogCommand.DropPartitions(table, expired));
    }
    List<NewPartition> due = PartitionSchedule.due(state, occasion);
    if (!due.isEmpty()) {
      metadata.submit(
          new CatalogCommand.AddPartitions(table, due, CatalogCommand.Skip.IF_NAME_OR_KEYS_TAKEN));
    }
  }
}
