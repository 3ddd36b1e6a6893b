package dev.stele.engine.storage.segment;

import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;

/** The rows of a segment to be: pieces of at most a batch each, in no particular order. */
public interface UnsortedRows {
  long tabletId();

  /** The rows in all pieces together; at least one. */
  int rowCount();

  int pieceCount();

  /** One piece of the column at this position in the table. It may live in {@code scratch}. */
  Vector read(int piece, int position, Scratch scratch);
}
