package dev.stele.engine.function.cast;

/** The parts of a written number, {@code [sign] digits [. digits] [e [sign] digits]}; reused. */
final class Numeral {
  private final Field field;
  private boolean negative;
  private int start;
  private int wholeDigits;
  private int digits;
  private int exponent;

  Numeral(Field field) {
    this.field = field;
  }

  /** Reads the rest of the field, whose sign has been taken. */
  void read(boolean minus) {
    negative = minus;
    start = field.position();
    wholeDigits = field.countDigits();
    field.skip(wholeDigits);
    int fractionDigits = field.take('.') ? field.countDigits() : 0;
    field.skip(fractionDigits);
    digits = wholeDigits + fractionDigits;
    exponent = -fractionDigits;
    boolean complete = digits > 0;
    if (field.take('e') || field.take('E')) {
      int sign = field.takeSign() ? -1 : 1;
      int count = field.countDigits();
      complete &= count > 0;
      exponent += sign * field.takeDigits(count);
    }
    if (!complete || !field.atEnd()) {
      throw field.invalid("expected a number");
    }
  }

  boolean isNegative() {
    return negative;
  }

  /** The number is its digits, as one integer, times ten to the power of {@link #exponent}. */
  int digits() {
    return digits;
  }

  int digit(int index) {
    return field.digitAt(start + index + (index < wholeDigits ? 0 : 1));
  }

  int exponent() {
    return exponent;
  }
}
