package dev.stele.engine.function.cast;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;

/** Checks that text is UTF-8 and fits its type; or, for CAST, cuts it to fit. */
final class TextParser extends ValueParser {
  private final Excess excess;
  private final int limit;

  TextParser(DataType type, Excess excess) {
    super(type);
    this.excess = excess;
    this.limit = type.kind() == TypeKind.STRING ? Integer.MAX_VALUE : type.precision();
  }

  @Override
  public Vector parse(StringVector fields, Scratch scratch) {
    if (excess == Excess.ROUND) {
      return cut(fields, scratch);
    }
    int size = fields.size();
    byte[] bytes = fields.bytes();
    int[] starts = fields.starts();
    int[] lengths = fields.lengths();
    for (int row = 0; row < size; row++) {
      if (lengths[row] > limit || !Utf8.isAscii(bytes, starts[row], lengths[row])) {
        check(fields, row);
      }
    }
    return fields;
  }

  private void check(StringVector fields, int row) {
    if (fields.isNull(row)) {
      return;
    }
    int start = fields.starts()[row];
    int length = fields.lengths()[row];
    int malformed = Utf8.findMalformed(fields.bytes(), start, length);
    if (malformed >= 0) {
      String reason =
          "byte %d (0x%02X) is not valid UTF-8; save the data as UTF-8"
              .formatted(malformed - start + 1, fields.bytes()[malformed]);
      throw new Field(fields, type).open(row).invalid(reason);
    }
    if (length > limit) {
      String reason = "it is too long, at " + length + " bytes of UTF-8";
      throw new Field(fields, type).open(row).failure(ErrorCode.STRING_TOO_LONG, reason);
    }
  }

  private Vector cut(StringVector text, Scratch scratch) {
    int[] lengths = scratch.ints();
    for (int row = 0; row < text.size(); row++) {
      int length = text.lengths()[row];
      if (length > limit) {
        length = limit;
        while (length > 0 && Utf8.isContinuation(text.bytes()[text.starts()[row] + length])) {
          length--;
        }
      }
      lengths[row] = length;
    }
    return new StringVector(text.size(), text.bytes(), text.starts(), lengths, text.nulls());
  }
}
