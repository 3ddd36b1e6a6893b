package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.Database;
import dev.stele.engine.metadata.RecycleBin;
import dev.stele.engine.metadata.RecycleBin.Kind;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableSize;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.definition.Placements;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW CATALOG RECYCLE BIN. */
final class RecycleListing {
  /**
   * An item of the bin.
   *
   * @param databaseId null for a partition whose table has gone for good
   */
  record Entry(RecycleBin.Item item, @Nullable Long databaseId) {
    /** The id of the item, or of what it was dropped from; null if it has none of that kind. */
    @Nullable Long id(Kind kind) {
      RecycleBin.Receipt receipt = item.receipt();
      if (kind == receipt.kind()) {
        return receipt.id();
      }
      if (kind == Kind.TABLE && receipt.kind() == Kind.PARTITION) {
        return receipt.parentId();
      }
      return kind == Kind.DATABASE ? databaseId : null;
    }
  }

  private RecycleListing() {}

  static Stream<Entry> entries(Snapshot snapshot) {
    Map<Long, Long> databaseOfTable = new HashMap<>();
    for (Database database : snapshot.databases().values()) {
      for (TableState table : database.tables().values()) {
        databaseOfTable.put(table.descriptor().id(), database.id());
      }
    }
    for (RecycleBin.Item item : snapshot.bin().items()) {
      RecycleBin.Receipt receipt = item.receipt();
      if (receipt.kind() != Kind.PARTITION) {
        long databaseId = receipt.kind() == Kind.DATABASE ? receipt.id() : receipt.parentId();
        item.tables().forEach(table -> databaseOfTable.put(table.descriptor().id(), databaseId));
      }
    }
    return snapshot.bin().items().stream()
        .map(
            item ->
                new Entry(
                    item,
                    item.tables().isEmpty()
                        ? null
                        : databaseOfTable.get(item.tables().getFirst().descriptor().id())));
  }

  static Listing of(Snapshot snapshot, Predicate<String> names, ZoneId zone) {
    return Listing.of(
        List.of(
            text("Type"),
            text("Name"),
            new ResultColumn("DbId", DataType.BIGINT, true),
            new ResultColumn("TableId", DataType.BIGINT, true),
            new ResultColumn("PartitionId", DataType.BIGINT, true),
            new ResultColumn("DropTime", DataType.datetime(0), false),
            number("DataSize"),
            new ResultColumn("EraseTime", DataType.datetime(0), false)),
        entries(snapshot)
            .filter(entry -> names.test(entry.item().receipt().name()))
            .map(entry -> row(entry, zone)));
  }

  private static List<Literal> row(Entry entry, ZoneId zone) {
    RecycleBin.Receipt receipt = entry.item().receipt();
    return List.of(
        Literal.of(
            switch (receipt.kind()) {
              case DATABASE -> "Database";
              case TABLE -> "Table";
              case PARTITION -> "Partition";
            }),
        Literal.of(receipt.name()),
        new Literal(DataType.BIGINT, entry.id(Kind.DATABASE)),
        new Literal(DataType.BIGINT, entry.id(Kind.TABLE)),
        new Literal(DataType.BIGINT, entry.id(Kind.PARTITION)),
        Placements.localTime(receipt.timeMillis(), zone),
        Literal.of(TableSize.of(entry.item().tables()).bytes()),
        Placements.localTime(receipt.timeMillis() + CatalogUpkeep.BIN_TIME.toMillis(), zone));
  }
}
