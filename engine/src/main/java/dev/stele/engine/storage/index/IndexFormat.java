package dev.stele.engine.storage.index;

import dev.stele.api.type.DataType;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.io.IOException;

/** One kind of index, with the settings that decide its contents. */
public sealed interface IndexFormat permits BloomFormat, ValueFormat, WordFormat {
  /** Equal for two indexes only if they hold the same for the same rows. Segments store it. */
  String signature();

  /** The memory that building takes, for rows whose column has this many bytes of text. */
  long workBytes(long rows, long textBytes);

  /**
   * Builds the index of a segment's column.
   *
   * @param order for each row of the segment, its position in {@code values}
   */
  void write(Vector values, int[] order, IndexOutput output, Scratch scratch) throws IOException;

  /** Reads no page yet. */
  SplitIndex open(IndexPages pages, DataType type, int rowCount);
}
