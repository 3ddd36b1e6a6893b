package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.pcollections.TreePMap;

/**
 * The state that commands change. One thread applies commands, and any thread reads the snapshot
 * and the labels. Nothing here reads a clock, so replaying the log gives the same state.
 */
final class MetadataState {
  private final Labels labels;
  private volatile Snapshot snapshot;
  private long nextObjectId;
  private long nextTransactionId;

  MetadataState() {
    this(Snapshot.EMPTY, new Labels(), 1, 1);
  }

  MetadataState(Snapshot snapshot, Labels labels, long nextObjectId, long nextTransactionId) {
    this.snapshot = snapshot;
    this.labels = labels;
    this.nextObjectId = nextObjectId;
    this.nextTransactionId = nextTransactionId;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Labels labels() {
    return labels;
  }

  long nextObjectId() {
    return nextObjectId;
  }

  long nextTransactionId() {
    return nextTransactionId;
  }

  /**
   * Applies a command, or throws a {@link SteleException} and changes nothing that readers see.
   *
   * @return the first id that the command reserved, or else the commit sequence
   */
  long apply(Command command) {
    switch (command) {
      case Command.CreateDatabase create -> createDatabase(create);
      case Command.DropDatabase drop -> dropDatabase(drop);
      case Command.CreateTable create -> createTable(create);
      case Command.DropTable drop -> dropTable(drop);
      case Command.AddPartition add -> addPartition(add);
      case Command.DropPartition drop -> dropPartition(drop);
      case Command.CommitLoad commit -> commitLoad(commit);
      case Command.ReserveTransactionIds(int count) -> {
        nextTransactionId += count;
        return nextTransactionId - count;
      }
    }
    return snapshot.sequence();
  }

  private void createDatabase(Command.CreateDatabase command) {
    if (!snapshot.databases().containsKey(command.name())) {
      publish(snapshot.with(new Database(nextObjectId++, command.name(), TreePMap.empty())));
    } else if (!command.ifNotExists()) {
      throw new SteleException(
          ErrorCode.DATABASE_EXISTS, "Database '" + command.name() + "' already exists");
    }
  }

  private void dropDatabase(Command.DropDatabase command) {
    if (!command.ifExists() || snapshot.databases().containsKey(command.name())) {
      publish(snapshot.without(snapshot.database(command.name()).name()));
    }
  }

  private void createTable(Command.CreateTable command) {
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

  private void dropTable(Command.DropTable command) {
    if (!command.ifExists() || snapshot.findTable(command.name()).isPresent()) {
      TableName name = snapshot.table(command.name()).descriptor().name();
      publish(snapshot.with(snapshot.database(name.database()).without(name.table())));
    }
  }

  private void addPartition(Command.AddPartition command) {
    TableState table = sameTable(command.table(), command.tableId());
    TableDescriptor descriptor = table.descriptor();
    NewPartition partition = command.partition();
    if (!command.ifNotExists() || PartitionRules.find(descriptor, partition.name()).isEmpty()) {
      repartition(table, extend(descriptor.partitions(), List.of(partition)));
    }
  }

  private void dropPartition(Command.DropPartition command) {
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

  private void commitLoad(Command.CommitLoad command) {
    Transaction transaction = command.transaction();
    Transaction earlier = labels.find(transaction.key(), command.timeMillis()).orElse(null);
    if (earlier != null) {
      throw earlier.refuse(transaction, LabelState.VISIBLE);
    }
    TableState table = sameTable(transaction.table(), transaction.tableId());
    if (!command.segments().stream().allMatch(segment -> table.hasTablet(segment.tabletId()))) {
      throw new SteleException(
          ErrorCode.CONFLICT,
          "A partition of %s was dropped while rows were loaded into it. Nothing was loaded."
              .formatted(transaction.table()));
    }
    // In this order, whoever finds the label VISIBLE also finds the rows.
    publish(snapshot.with(table.plus(command.segments(), nextSequence())));
    labels.add(new Labels.Commit(transaction, command.timeMillis()));
  }

  private TableState sameTable(TableName name, long id) {
    return snapshot
        .findTable(name)
        .filter(table -> table.descriptor().id() == id)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.CONFLICT,
                    "Table " + name + " was dropped in the meantime. Nothing was changed."));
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
