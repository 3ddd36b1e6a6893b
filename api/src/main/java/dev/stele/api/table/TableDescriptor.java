package dev.stele.api.table;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table's schema and layout.
 *
 * @param keyCount how many leading columns form the sort key; may be 0
 * @param partitions range partitions are in ascending order
 */
public record TableDescriptor(
    long id,
    TableName name,
    List<ColumnDescriptor> columns,
    KeyModel keyModel,
    int keyCount,
    Partitioning partitioning,
    Distribution distribution,
    List<PartitionDescriptor> partitions,
    Map<String, String> properties,
    String comment) {
  public TableDescriptor {
    columns = List.copyOf(columns);
    partitions = List.copyOf(partitions);
    properties = Map.copyOf(properties);
  }

  public List<ColumnDescriptor> keyColumns() {
    return columns.subList(0, keyCount);
  }

  public ColumnDescriptor column(int columnId) {
    return columns.get(positionOf(columnId));
  }

  public int positionOf(int columnId) {
    for (int position = 0; position < columns.size(); position++) {
      if (columns.get(position).id() == columnId) {
        return position;
      }
    }
    throw new IllegalArgumentException("Table " + name + " has no column with id " + columnId);
  }

  /** Finds a column by name, in any letter case. */
  public Optional<ColumnDescriptor> findColumn(String columnName) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(columnName)).findAny();
  }
}
