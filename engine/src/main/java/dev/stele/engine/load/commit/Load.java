package dev.stele.engine.load.commit;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Batch;
import java.util.List;
import java.util.function.IntFunction;

/** One atomic write into a table. It holds its label from the start. */
public interface Load extends AutoCloseable {
  TableDescriptor table();

  /** The columns that each batch holds, in order. */
  List<ColumnDescriptor> columns();

  /** The caller's label, or a generated one. */
  String label();

  long transactionId();

  /**
   * Converts, checks and takes a batch's rows. Any thread may call this. The batch is not used
   * after the call, and the scratch space taken during it is released. After a failure the load
   * cannot commit.
   *
   * @param types the type of each column of the batch; text is parsed as its column's type
   * @param rowName names a row of this batch in an error, such as {@code line 1234}
   */
  void append(Batch batch, List<DataType> types, IntFunction<String> rowName);

  /**
   * Makes every row durable and visible, once all appends have returned. After OUTCOME_UNKNOWN the
   * label tells whether it did; after any other failure it did not.
   *
   * @return the number of rows
   */
  long commit();

  /** Unless the load has or may have committed, removes what it wrote and frees its label. */
  @Override
  void close();
}
