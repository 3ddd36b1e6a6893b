package dev.stele.client.arrow;

import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How the rows of a part travel. A DECIMAL of up to 18 digits takes 64 bits, and a text column may,
 * for any stretch of batches, be 16-bit codes into a dictionary that came before them. An instance
 * follows one stream, and is not thread-safe.
 */
public final class CompactLayout {
  public static final DataType CODES = DataType.SMALLINT;
  public static final int MOST_ENTRIES = Short.MAX_VALUE;
  private static final int LONG_DIGITS = 18;

  private final List<Column> columns;
  private final Map<Integer, ColumnData> dictionaries = new HashMap<>();

  public CompactLayout(List<Column> columns) {
    this.columns = columns;
  }

  /** The type whose Arrow layout carries a column that is not coded. */
  public static DataType carrier(DataType type) {
    boolean narrow = type.kind() == TypeKind.DECIMAL && type.precision() <= LONG_DIGITS;
    return narrow ? DataType.BIGINT : type;
  }

  /** From now on the column is codes into these entries, or plain text if there are none. */
  public void recode(int column, BatchBuffers entries) {
    if (entries.rowCount() == 0) {
      dictionaries.remove(column);
    } else {
      dictionaries.put(column, new ColumnData(columns.get(column).type(), entries));
    }
  }

  public RowBatch read(BatchBuffers buffers) {
    ColumnData[] data = new ColumnData[columns.size()];
    for (int i = 0; i < data.length; i++) {
      DataType type = columns.get(i).type();
      ColumnData dictionary = dictionaries.get(i);
      data[i] =
          new ColumnData(type, dictionary == null ? carrier(type) : CODES, dictionary, buffers);
    }
    return new RowBatch(buffers.rowCount(), data);
  }
}
