package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.Placement;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.CatalogCommand.PlacePartitions.Move;
import dev.stele.engine.metadata.CatalogCommand.Skip;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.sql.parse.ddl.Alteration;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.definition.Alterations;
import dev.stele.engine.statement.definition.Names;
import dev.stele.engine.statement.definition.Occasion;
import dev.stele.engine.statement.definition.PartitionDefinitions;
import dev.stele.engine.statement.definition.Placements;
import dev.stele.engine.statement.definition.ReplicaProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs one statement that changes a table that exists. */
final class TableAlteration {
  private final Metadata metadata;
  private final Occasion occasion;

  TableAlteration(Metadata metadata, Occasion occasion) {
    this.metadata = metadata;
    this.occasion = occasion;
  }

  void run(TableName name, Statement.TableChange change) {
    while (true) {
      TableState table = metadata.snapshot().table(name);
      try {
        metadata.submit(command(table, change));
        break;
      } catch (SteleException e) {
        // A conflict means that another statement succeeded; this one applies to its result.
        if (e.code() != ErrorCode.CONFLICT) {
          throw e;
        }
      }
    }
    if (change instanceof Statement.AlterTable alter
        && alter.alterations().stream().anyMatch(Alteration.SetProperties.class::isInstance)) {
      keepSchedule(name);
    }
  }

  private CatalogCommand command(TableState state, Statement.TableChange change) {
    TableDescriptor table = state.descriptor();
    TableName name = table.name();
    return switch (change) {
      case Statement.AlterTable alter -> {
        TableDescriptor before = table.withPartitions(List.of());
        yield new CatalogCommand.RedefineTable(
            before,
            Alterations.apply(before, alter.alterations(), occasion),
            ReplicaProperties.concernAllPartitions(alter.alterations()));
      }
      case Statement.RenameTable rename ->
          new CatalogCommand.RenameTable(name, Names.checked("table", rename.newName()));
      case Statement.ReplaceTable replace ->
          new CatalogCommand.ReplaceTable(
              name,
              replace.replacement(),
              replace.swap() ? null : occasion.disposal(replace.force()));
      case Statement.Truncate truncate -> new CatalogCommand.Truncate(name, truncate.partitions());
      case Statement.AddPartitions add ->
          new CatalogCommand.AddPartitions(
              table,
              PartitionDefinitions.added(state, add.partitions(), occasion),
              add.ifNotExists() ? Skip.IF_NAME_TAKEN : Skip.NEVER);
      case Statement.DropPartitions drop -> dropPartitions(table, drop);
      case Statement.ModifyPartitions modify -> modifyPartitions(table, modify);
      case Statement.RenamePartition rename ->
          new CatalogCommand.RenamePartition(
              name, rename.partition(), Names.checked("partition", rename.newName()));
      case Statement.RecoverPartition recover -> {
        Names.checked("partition", recover.wanted().newName());
        yield new CatalogCommand.RecoverPartition(name, recover.wanted());
      }
    };
  }

  private CatalogCommand dropPartitions(TableDescriptor table, Statement.DropPartitions drop) {
    PartitionRules.requirePartitioned(table);
    Map<Long, CatalogCommand.Disposal> partitions = new HashMap<>();
    for (Statement.DropPartitions.Target target : drop.targets()) {
      if (!target.ifExists() || PartitionRules.find(table, target.partition()).isPresent()) {
        long id = PartitionRules.require(table, target.partition()).id();
        partitions.put(id, occasion.disposal(target.force()));
      }
    }
    return new CatalogCommand.DropPartitions(table, partitions);
  }

  private CatalogCommand modifyPartitions(
      TableDescriptor table, Statement.ModifyPartitions modify) {
    List<PartitionDescriptor> chosen = PartitionRules.choose(table, modify.partitions());
    if (table.partitioning().kind() == Partitioning.Kind.NONE) {
      TableDescriptor before = table.withPartitions(List.of());
      Placement placement =
          Placements.ofPartition(table.placement(), modify.properties(), occasion);
      return new CatalogCommand.RedefineTable(
          before, before.toBuilder().placement(placement).build(), true);
    }
    Map<Long, Move> moves = new HashMap<>();
    for (PartitionDescriptor partition : chosen) {
      Placement from = partition.placement();
      moves.put(
          partition.id(),
          new Move(from, Placements.ofPartition(from, modify.properties(), occasion)));
    }
    return new CatalogCommand.PlacePartitions(table.name(), table.id(), moves);
  }

  /** The properties are set by now, so a failure here is not the statement's. */
  private void keepSchedule(TableName name) {
    try {
      CatalogUpkeep.keepSchedule(metadata, metadata.snapshot().table(name), occasion);
    } catch (SteleException e) {
      occasion.warn("The partitions could not be brought up to date yet: " + e.getMessage());
    }
  }
}
