package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One writer's try at its part of a transaction. Closing it unfinished leaves nothing.
 *
 * @param load takes the rows
 * @param deletes whether it is given the ids of rows to delete, and not rows
 */
public record Attempt(long id, Load load, boolean deletes) implements AutoCloseable {
  /** Takes rows, or ids, as {@link Load#append} does. */
  public void append(Batch batch, List<DataType> types, IntFunction<String> rowName) {
    if (!deletes) {
      load.append(batch, types, rowName);
    } else if (types.equals(List.of(DataType.BIGINT))
        && batch.column(0) instanceof LongVector ids
        && IntStream.range(0, ids.size()).noneMatch(ids::isNull)) {
      load.deleteRows(ids);
    } else {
      throw new SteleException(ErrorCode.MALFORMED_INPUT, "Row ids are BIGINT, and never NULL.");
    }
  }

  /** Makes the rows durable, though not visible. After any failure, write another attempt. */
  public AttemptToken finish() {
    try {
      return new AttemptToken(load.transactionId(), id, load.commit() + load.deletedRows());
    } catch (SteleException e) {
      // Whether or not the log has it, an attempt whose token nobody has can never count.
      throw e.code() != ErrorCode.OUTCOME_UNKNOWN
          ? e
          : new SteleException(
              ErrorCode.UNAVAILABLE, "The log did not confirm the rows. Write them again.", e);
    }
  }

  @Override
  public void close() {
    load.close();
  }
}
