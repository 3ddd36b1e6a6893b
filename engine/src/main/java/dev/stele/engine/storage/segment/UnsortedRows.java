package dev.stele.engine.storage.segment;

import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.List;

/**
 * The rows of a segment to be, in no particular order.
 *
 * @param rowCount the rows of all pieces together
 */
public record UnsortedRows(long tabletId, int rowCount, List<? extends Piece> pieces) {
  /** From one row to a batch of them. */
  public interface Piece {
    /** The column at this position in the table. It may live in {@code scratch}. */
    Vector read(int position, Scratch scratch);
  }
}
