package dev.stele.engine.function.cast;

import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;

/** One vector on its way from one type to another. */
record Conversion(Vector values, DataType from, DataType to, Excess excess, Scratch scratch) {
  int size() {
    return values.size();
  }

  /** Converts row by row, checking the target's range. */
  Vector exactRows(ExactRows.Step step) {
    return ExactRows.compute(size(), values.nulls(), to, scratch, step, this::outOfRange);
  }

  /** Reports that a row loses digits, which a load refuses. */
  void loseDigits(int row) {
    if (excess == Excess.REJECT) {
      throw CastException.excessDigits(row, values.literal(row, from).toString(), to);
    }
  }

  CastException outOfRange(int row) {
    return CastException.outOfRange(row, values.literal(row, from).toString(), to);
  }
}
