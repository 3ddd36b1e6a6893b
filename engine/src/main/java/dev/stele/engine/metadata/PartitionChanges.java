package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.CatalogCommand.Disposal;
import dev.stele.engine.metadata.RecycleBin.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Works out the snapshot that follows one, after a command that changes a table's partitions. */
final class PartitionChanges {
  private final Snapshot before;
  private final ObjectIds ids;

  PartitionChanges(Snapshot before, ObjectIds ids) {
    this.before = before;
    this.ids = ids;
  }

  /** The table, or CONFLICT if its definition, partitions aside, is no longer this one. */
  static TableState unaltered(TableDescriptor expected, Snapshot snapshot) {
    TableState table = snapshot.sameTable(expected.name(), expected.id());
    if (!table.descriptor().withPartitions(List.of()).equals(expected)) {
      throw altered(expected.name());
    }
    return table;
  }

  Snapshot add(CatalogCommand.AddPartitions command) {
    TableState state = unaltered(command.expected(), before);
    TableDescriptor table = state.descriptor();
    List<NewPartition> added =
        command.partitions().stream()
            .filter(partition -> !skips(command.skip(), table, partition))
            .toList();
    return added.isEmpty() ? before : replicate(state, extend(table.partitions(), added));
  }

  Snapshot drop(CatalogCommand.DropPartitions command) {
    TableState table = unaltered(command.expected(), before);
    List<PartitionDescriptor> kept = new ArrayList<>();
    Snapshot after = before;
    for (PartitionDescriptor partition : table.descriptor().partitions()) {
      Disposal disposal = command.partitions().get(partition.id());
      if (disposal == null) {
        kept.add(partition);
      } else {
        RecycleBin.Receipt receipt =
            new RecycleBin.Receipt(
                Kind.PARTITION,
                partition.name(),
                partition.id(),
                command.expected().id(),
                disposal.timeMillis());
        TableState alone = repartition(table, List.of(partition));
        after = after.discard(new RecycleBin.Item(receipt, List.of(alone)), disposal);
      }
    }
    return after.with(repartition(table, kept));
  }

  Snapshot recover(CatalogCommand.RecoverPartition command) {
    TableState table = before.table(command.table());
    RecycleBin.Item item =
        before.bin().require(Kind.PARTITION, table.descriptor().id(), command.wanted());
    TableState alone = item.tables().getFirst();
    List<PartitionDescriptor> partitions = new ArrayList<>(table.descriptor().partitions());
    partitions.add(alone.descriptor().partitions().getFirst().withName(command.wanted().newName()));
    PartitionRules.checkCounts(partitions, List.of());
    ReplicaRules.checkQuorum(table.descriptor().withPartitions(partitions));
    TableState joined = table.withTabletsOf(alone, before.sequence() + 1);
    return before.retrieve(item).with(repartition(joined, PartitionRules.arrange(partitions)));
  }

  Snapshot rename(CatalogCommand.RenamePartition command) {
    TableState table = before.table(command.table());
    PartitionRules.requirePartitioned(table.descriptor());
    long id = PartitionRules.require(table.descriptor(), command.partition()).id();
    return change(table, each -> each.id() == id ? each.withName(command.newName()) : each);
  }

  Snapshot place(CatalogCommand.PlacePartitions command) {
    TableState table = before.sameTable(command.table(), command.tableId());
    List<PartitionDescriptor> placed = new ArrayList<>();
    for (PartitionDescriptor partition : table.descriptor().partitions()) {
      CatalogCommand.PlacePartitions.Move move = command.moves().get(partition.id());
      if (move != null && !move.from().equals(partition.placement())) {
        throw altered(command.table());
      }
      placed.add(move == null ? partition : partition.withPlacement(move.to()));
    }
    return replicate(table, placed);
  }

  /** A load that is under way names the old tablets, so its commit fails. */
  Snapshot truncate(CatalogCommand.Truncate command) {
    TableState table = before.table(command.table());
    Set<PartitionDescriptor> chosen =
        new HashSet<>(PartitionRules.choose(table.descriptor(), command.partitions()));
    return change(
        table,
        each ->
            chosen.contains(each) ? each.withTabletIds(ids.take(each.tabletIds().size())) : each);
  }

  List<PartitionDescriptor> extend(List<PartitionDescriptor> existing, List<NewPartition> added) {
    PartitionRules.checkCounts(existing, added);
    List<PartitionDescriptor> partitions = new ArrayList<>(existing);
    for (NewPartition each : added) {
      partitions.add(
          new PartitionDescriptor(
              ids.take(), each.name(), each.bounds(), ids.take(each.buckets()), each.placement()));
    }
    return PartitionRules.arrange(partitions);
  }

  private static boolean skips(
      CatalogCommand.Skip skip, TableDescriptor table, NewPartition added) {
    return switch (skip) {
      case NEVER -> false;
      case IF_NAME_TAKEN -> PartitionRules.find(table, added.name()).isPresent();
      case IF_NAME_OR_KEYS_TAKEN -> PartitionRules.collides(table, added);
    };
  }

  private Snapshot change(TableState table, UnaryOperator<PartitionDescriptor> change) {
    List<PartitionDescriptor> changed =
        table.descriptor().partitions().stream().map(change).toList();
    return before.with(repartition(table, PartitionRules.arrange(changed)));
  }

  /** Gives the table partitions whose numbers of replicas may be new to it. */
  private Snapshot replicate(TableState table, List<PartitionDescriptor> partitions) {
    TableState after = repartition(table, partitions);
    ReplicaRules.check(table.descriptor(), after.descriptor(), before.cluster());
    return before.with(after);
  }

  private static SteleException altered(TableName table) {
    return new SteleException(
        ErrorCode.CONFLICT,
        "Table " + table + " was altered in the meantime. Nothing was changed.");
  }

  private TableState repartition(TableState table, List<PartitionDescriptor> partitions) {
    return table.redefine(table.descriptor().withPartitions(partitions), before.sequence() + 1);
  }
}
