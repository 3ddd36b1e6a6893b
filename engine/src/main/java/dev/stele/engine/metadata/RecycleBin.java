package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ViewDescriptor;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * What was dropped and can still be recovered. It is a part of the snapshot, so its files stay.
 *
 * @param items in the order in which they were dropped
 */
public record RecycleBin(PVector<Item> items) {
  public static final RecycleBin EMPTY = new RecycleBin(TreePVector.empty());

  /** What an item was. */
  public enum Kind {
    DATABASE,
    TABLE,
    PARTITION
  }

  /**
   * What was dropped, from where and when.
   *
   * @param parentId the id of a table's database or a partition's table; 0 for a database
   */
  public record Receipt(Kind kind, String name, long id, long parentId, long timeMillis) {}

  /**
   * Something that was dropped.
   *
   * @param tables a database's tables, a table, or a partition's table with that partition alone
   * @param views those of a database
   */
  public record Item(Receipt receipt, List<TableState> tables, List<ViewDescriptor> views) {
    Item(Receipt receipt, List<TableState> tables) {
      this(receipt, tables, List.of());
    }
  }

  RecycleBin plus(Item item) {
    return new RecycleBin(items.plus(item));
  }

  RecycleBin minus(Collection<Receipt> receipts) {
    Set<Receipt> gone = new HashSet<>(receipts);
    return new RecycleBin(
        TreePVector.from(items.stream().filter(item -> !gone.contains(item.receipt)).toList()));
  }

  /** The last item that fits. Partitions' names match in any letter case, as they do elsewhere. */
  Item require(Kind kind, long parentId, CatalogCommand.Wanted wanted) {
    return items.stream()
        .filter(item -> item.receipt.kind == kind && item.receipt.parentId == parentId)
        .filter(item -> wanted.id() == null || wanted.id() == item.receipt.id)
        .filter(
            item ->
                kind == Kind.PARTITION
                    ? item.receipt.name.equalsIgnoreCase(wanted.name())
                    : item.receipt.name.equals(wanted.name()))
        .reduce((_, later) -> later)
        .orElseThrow(() -> missing(kind, wanted));
  }

  private static SteleException missing(Kind kind, CatalogCommand.Wanted wanted) {
    return new SteleException(
        switch (kind) {
          case DATABASE -> ErrorCode.DATABASE_NOT_FOUND;
          case TABLE -> ErrorCode.TABLE_NOT_FOUND;
          case PARTITION -> ErrorCode.INVALID_STATEMENT;
        },
        "The recycle bin has no %s '%s'%s from there. SHOW CATALOG RECYCLE BIN lists what it has."
            .formatted(
                kind.name().toLowerCase(Locale.ROOT),
                wanted.name(),
                wanted.id() == null ? "" : " with id " + wanted.id()));
  }
}
