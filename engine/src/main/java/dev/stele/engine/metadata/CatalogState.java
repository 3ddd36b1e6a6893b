package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.pcollections.TreePMap;

/** Applies the commands that change definitions, and gives out the ids of what they create. */
final class CatalogState {
  private long nextObjectId;

  /** The snapshot that the command being applied has made so far. */
  private Snapshot snapshot = Snapshot.EMPTY;

  CatalogState(long nextObjectId) {
    this.nextObjectId = nextObjectId;
  }

  long nextObjectId() {
    return nextObjectId;
  }

  /** Returns the snapshot after the command, or throws a {@link SteleException}. */
  Snapshot apply(CatalogCommand command, Snapshot before) {
    snapshot = before;
    switch (command) {
      case CatalogCommand.CreateDatabase create -> createDatabase(create);
      case CatalogCommand.DropDatabase drop -> dropDatabase(drop);
      case CatalogCommand.CreateTable create -> createTable(create);
      case CatalogCommand.DropTable drop -> dropTable(drop);
      case CatalogCommand.AddPartition add -> addPartition(add);
      case CatalogCommand.DropPartition drop -> dropPartition(drop);
    }
    Snapshot after = snapshot;
    snapshot = Snapshot.EMPTY;
    return after;
  }

  private void createDatabase(CatalogCommand.CreateDatabase command) {
    if (!snapshot.databases().containsKey(command.name())) {
      publish(snapshot.with(new Database(nextObjectId++, command.name(), TreePMap.empty())));
    } else if (!command.ifNotExists()) {
      throw new SteleException(
          ErrorCode.DATABASE_EXISTS, "Database '" + command.name() + "' already exists");
    }
  }

  private void dropDatabase(CatalogCommand.DropDatabase command) {
    if (!command.ifExists() || snapshot.databases().containsKey(command.name())) {
      publish(snapshot.without(snapshot.database(command.name()).name()));
    }
  }

  private void createTable(CatalogCommand.CreateTable command) {
    TableName name = command.definition().name();
    if (!snapshot.database(name.database()).tables().containsKey(name.table())) {
      long id = nextObjectId++;
      TableDescriptor table =
          define(command.definition(), id, extend(List.of(), command.partitions()));
      publish(snapshot.with(TableState.empty(table, nextSequence())));
    } else if (!command.ifNotExists()) {
      throw new SteleException(ErrorCode.TABLE_EXISTS, "Table '" + name + "' already exists");
    }
  }

  private void dropTable(CatalogCommand.DropTable command) {
    if (!command.ifExists() || snapshot.findTable(command.name()).isPresent()) {
      TableName name = snapshot.table(command.name()).descriptor().name();
      publish(snapshot.with(snapshot.database(name.database()).without(name.table())));
    }
  }

  private void addPartition(CatalogCommand.AddPartition command) {
    TableState table = snapshot.sameTable(command.table(), command.tableId());
    TableDescriptor descriptor = table.descriptor();
    NewPartition partition = command.partition();
    if (!command.ifNotExists() || PartitionRules.find(descriptor, partition.name()).isEmpty()) {
      repartition(table, extend(descriptor.partitions(), List.of(partition)));
    }
  }

  private void dropPartition(CatalogCommand.DropPartition command) {
    TableState table = snapshot.table(command.table());
    TableDescriptor descriptor = table.descriptor();
    if (descriptor.partitioning().kind() == Partitioning.Kind.NONE) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT, "Table " + descriptor.name() + " is not partitioned");
    }
    if (!command.ifExists() || PartitionRules.find(descriptor, command.partition()).isPresent()) {
      long id = PartitionRules.require(descriptor, command.partition()).id();
      repartition(table, descriptor.partitions().stream().filter(kept -> kept.id() != id).toList());
    }
  }

  private List<PartitionDescriptor> extend(
      List<PartitionDescriptor> existing, List<NewPartition> added) {
    PartitionRules.checkPartitionCount((long) existing.size() + added.size());
    PartitionRules.checkTabletCount(
        existing.stream().mapToLong(partition -> partition.tabletIds().size()).sum()
            + added.stream().mapToLong(NewPartition::buckets).sum());
    List<PartitionDescriptor> partitions = new ArrayList<>(existing);
    for (NewPartition partition : added) {
      long id = nextObjectId;
      nextObjectId += 1 + partition.buckets();
      List<Long> tabletIds = LongStream.range(id + 1, nextObjectId).boxed().toList();
      partitions.add(new PartitionDescriptor(id, partition.name(), partition.bounds(), tabletIds));
    }
    return PartitionRules.arrange(partitions);
  }

  private void repartition(TableState table, List<PartitionDescriptor> partitions) {
    TableDescriptor changed = define(table.descriptor(), table.descriptor().id(), partitions);
    publish(snapshot.with(table.redefine(changed, nextSequence())));
  }

  private static TableDescriptor define(
      TableDescriptor table, long id, List<PartitionDescriptor> partitions) {
    return new TableDescriptor(
        id,
        table.name(),
        table.columns(),
        table.keyModel(),
        table.keyCount(),
        table.partitioning(),
        table.distribution(),
        partitions,
        table.properties(),
        table.comment());
  }

  private long nextSequence() {
    return snapshot.sequence() + 1;
  }

  private void publish(Snapshot next) {
    snapshot = next;
  }
}
