package dev.stele.engine.load.format;

import dev.stele.api.type.DataType;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.vector.Batch;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** Where a reader puts its rows. */
@FunctionalInterface
public interface RowSink {
  /**
   * Takes a batch of StringVectors, whose bytes are not yet known to be UTF-8. The batch is valid
   * only during the call.
   *
   * @param rowName names a row of this batch in an error, such as {@code line 1234}
   */
  void append(Batch batch, IntFunction<String> rowName);

  /** The sink that appends to a load. Any thread may call it. */
  static RowSink into(Load load) {
    List<DataType> types = Collections.nCopies(load.columns().size(), DataType.STRING);
    return (batch, rowName) -> load.append(batch, types, rowName);
  }
}
