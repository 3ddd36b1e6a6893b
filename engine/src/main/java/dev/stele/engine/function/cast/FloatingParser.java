package dev.stele.engine.function.cast;

import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;

/** Parses FLOAT and DOUBLE to the nearest value of the type. */
final class FloatingParser extends ValueParser {
  private static final long FLOAT_INTEGERS = 1L << 24;
  private static final int FLOAT_EXPONENT = 10;

  private final boolean single;

  FloatingParser(DataType type) {
    super(type);
    this.single = type.kind() == TypeKind.FLOAT;
  }

  @Override
  public Vector parse(StringVector fields, Scratch scratch) {
    double[] out = scratch.doubles();
    Field field = new Field(fields, type);
    Numeral numeral = new Numeral(field);
    for (int row = 0; row < fields.size(); row++) {
      out[row] = fields.isNull(row) ? 0 : read(field, numeral, row);
    }
    return new DoubleVector(fields.size(), out, fields.nulls());
  }

  private double read(Field field, Numeral numeral, int row) {
    boolean minus = field.open(row).takeSign();
    if (field.takeRest("nan")) {
      return Double.NaN;
    }
    if (field.takeRest("inf") || field.takeRest("infinity")) {
      return minus ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    numeral.read(minus);
    double magnitude = readShort(numeral);
    if (magnitude >= 0) {
      return minus ? -magnitude : magnitude;
    }
    String text = field.open(row).rest();
    double value = single ? Float.parseFloat(text) : Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      throw field.outOfRange();
    }
    return value;
  }

  /**
   * When the type holds both the digits and the power of ten exactly, one multiplication or
   * division rounds correctly. Otherwise returns -1.
   */
  private double readShort(Numeral numeral) {
    int exponent = numeral.exponent();
    if (numeral.digits() > Decimals.LONG_DIGITS
        || Math.abs(exponent) > (single ? FLOAT_EXPONENT : Decimals.DOUBLE_EXPONENT)) {
      return -1;
    }
    long digits = 0;
    for (int i = 0; i < numeral.digits(); i++) {
      digits = digits * 10 + numeral.digit(i);
    }
    if (digits > (single ? FLOAT_INTEGERS : Decimals.DOUBLE_INTEGERS)) {
      return -1;
    }
    double power = Decimals.doublePowerOfTen(Math.abs(exponent));
    double value = exponent < 0 ? digits / power : digits * power;
    return single ? (float) value : value;
  }
}
