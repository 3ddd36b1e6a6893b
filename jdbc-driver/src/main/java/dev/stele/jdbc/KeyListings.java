package dev.stele.jdbc;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.client.JdbcType;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The metadata of tables' keys and indexes. A duplicate key only sorts rows, so it is no key. */
record KeyListings(List<TableDescriptor> tables) {
  private static final String KEY_NAME = "PRIMARY";

  /** The start of a row about a table. */
  static Map<String, Object> rowOf(TableDescriptor table) {
    Map<String, Object> row = new HashMap<>();
    row.put("TABLE_CAT", table.name().catalog());
    row.put("TABLE_SCHEM", table.name().database());
    row.put("TABLE_NAME", table.name().table());
    return row;
  }

  ResultSet primaryKeys() {
    Listing listing = new Listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME");
    for (TableDescriptor table : tables) {
      key(table).stream()
          .sorted(Comparator.comparing(ColumnDescriptor::name))
          .forEach(column -> listing.add(keyRow(table, column)));
    }
    return listing.build();
  }

  ResultSet rowIdentifiers() {
    Listing listing = new Listing(AbsentObjects.ROW_COLUMNS);
    for (TableDescriptor table : tables) {
      key(table).forEach(column -> listing.add(keyRow(table, column)));
    }
    return listing.build();
  }

  ResultSet indexes(boolean onlyUnique) {
    Listing listing =
        new Listing(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME ?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE
            #ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION
            """);
    for (TableDescriptor table : tables) {
      key(table).forEach(column -> listing.add(keyRow(table, column)));
      table.indexes().stream()
          .filter(index -> !onlyUnique && !index.name().isEmpty())
          .sorted(Comparator.comparing(IndexDescriptor::name))
          .forEach(index -> listing.add(indexRow(table, index)));
    }
    return listing.build();
  }

  private static List<ColumnDescriptor> key(TableDescriptor table) {
    return table.keyModel() == KeyModel.DUPLICATE ? List.of() : table.keyColumns();
  }

  /** What any of the listings says of a column of the key. */
  private static Map<String, Object> keyRow(TableDescriptor table, ColumnDescriptor column) {
    Map<String, Object> row = rowOf(table);
    int position = table.positionOf(column.id()) + 1;
    row.putAll(Map.of("COLUMN_NAME", column.name(), "KEY_SEQ", position, "PK_NAME", KEY_NAME));
    row.putAll(Map.of("INDEX_NAME", KEY_NAME, "ORDINAL_POSITION", position, "NON_UNIQUE", false));
    row.putAll(Map.of("TYPE", DatabaseMetaData.tableIndexClustered, "ASC_OR_DESC", "A"));
    row.put("SCOPE", DatabaseMetaData.bestRowSession);
    row.put("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo);
    row.put("DATA_TYPE", JdbcType.of(column.type()).code());
    row.put("TYPE_NAME", JdbcType.name(column.type()));
    row.put("COLUMN_SIZE", column.type().displaySize());
    return row;
  }

  private static Map<String, Object> indexRow(TableDescriptor table, IndexDescriptor index) {
    Map<String, Object> row = rowOf(table);
    row.put("COLUMN_NAME", table.column(index.columnId()).name());
    row.putAll(Map.of("INDEX_NAME", index.name(), "ORDINAL_POSITION", 1, "NON_UNIQUE", true));
    row.put("TYPE", DatabaseMetaData.tableIndexOther);
    return row;
  }
}
