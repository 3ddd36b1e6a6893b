package dev.stele.engine.function.cast;

import dev.stele.api.type.DataType;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;

/** Parses BOOLEAN. */
final class BooleanParser extends ValueParser {
  BooleanParser() {
    super(DataType.BOOLEAN);
  }

  @Override
  public Vector parse(StringVector fields, Scratch scratch) {
    long[] out = scratch.longs();
    Field field = new Field(fields, type);
    for (int row = 0; row < fields.size(); row++) {
      out[row] = fields.isNull(row) ? 0 : read(field.open(row));
    }
    return new LongVector(fields.size(), out, fields.nulls(), 0, 1);
  }

  private static long read(Field field) {
    if (field.takeRest("1") || field.takeRest("true") || field.takeRest("t")) {
      return 1;
    }
    if (field.takeRest("0") || field.takeRest("false") || field.takeRest("f")) {
      return 0;
    }
    throw field.invalid("expected true, false, 1 or 0");
  }
}
