package dev.stele.engine.load.format;

import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.CastException;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.function.cast.Decimals;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;

/**
 * The type of a CSV column, from all of its values. It is STRING unless another holds every value
 * exactly and in one sense only: so {@code 007}, {@code 1,5} and {@code 01/02/2024} stay text.
 */
public final class TypeGuess {
  private static final int DATE_LENGTH = "0000-00-00".length();
  private static final int DATETIME_LENGTH = "0000-00-00 00:00:00".length();

  private boolean text;
  private boolean numbers;
  private boolean floating;
  private int wholeDigits;
  private int fractionDigits;
  private boolean booleans;
  private boolean dates;
  private boolean times;
  private boolean zoned;

  public void add(StringVector fields) {
    for (int row = 0; row < fields.size() && !text; row++) {
      if (!fields.isNull(row)) {
        add(fields.bytes(), fields.starts()[row], fields.starts()[row] + fields.lengths()[row]);
      }
    }
    DataType type = type().orElse(DataType.STRING);
    boolean sure = numbers && !floating;
    if (!sure && !type.kind().isText()) {
      try {
        Casts.cast(fields, DataType.STRING, type, Scratch.forRows(fields.size()));
      } catch (CastException _) {
        text = true;
      }
    }
  }

  /** The type so far; nothing if there has been no value. */
  public Optional<DataType> type() {
    return text || numbers || booleans || dates || times || zoned
        ? Optional.of(ofValues())
        : Optional.empty();
  }

  private DataType ofValues() {
    int kinds = (numbers ? 1 : 0) + (booleans ? 1 : 0) + (dates || times ? 1 : 0) + (zoned ? 1 : 0);
    int digits = wholeDigits + fractionDigits;
    if (text || kinds > 1 || (!floating && digits > DataType.MAX_DECIMAL_PRECISION)) {
      return DataType.STRING;
    }
    if (numbers) {
      int precision =
          digits <= Decimals.LONG_DIGITS ? Decimals.LONG_DIGITS : DataType.MAX_DECIMAL_PRECISION;
      if (floating) {
        return DataType.DOUBLE;
      }
      return fractionDigits == 0 && digits <= Decimals.LONG_DIGITS
          ? DataType.BIGINT
          : DataType.decimal(precision, fractionDigits);
    }
    if (zoned) {
      return DataType.timestamptz(DataType.MAX_DATETIME_PRECISION);
    }
    if (times) {
      return DataType.datetime(DataType.MAX_DATETIME_PRECISION);
    }
    return dates ? DataType.DATE : DataType.BOOLEAN;
  }

  private void add(byte[] bytes, int from, int to) {
    int start = from;
    int end = to;
    while (bytes[start] == ' ') {
      start++;
    }
    while (bytes[end - 1] == ' ') {
      end--;
    }
    int length = end - start;
    if (length >= DATE_LENGTH && bytes[start + 4] == '-' && bytes[start + 7] == '-') {
      boolean offset = false;
      for (int at = start + DATETIME_LENGTH - ":00".length(); at < end; at++) {
        offset |= bytes[at] == 'Z' || bytes[at] == '+' || bytes[at] == '-';
      }
      dates |= length == DATE_LENGTH;
      times |= length > DATE_LENGTH && !offset;
      zoned |= offset;
    } else if (!addNumber(bytes, start, end)) {
      String word = new String(bytes, start, length, StandardCharsets.UTF_8);
      switch (word.toLowerCase(Locale.ROOT)) {
        case "true", "false" -> booleans = true;
        case "infinity", "-infinity" -> numbers = floating = true;
        default -> text = true;
      }
    }
  }

  private boolean addNumber(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int point = skipDigits(bytes, first, end);
    int last = point < end && bytes[point] == '.' ? skipDigits(bytes, point + 1, end) : point;
    int whole = point - first;
    int fraction = Math.max(0, last - point - 1);
    boolean exponent = last < end && (bytes[last] == 'e' || bytes[last] == 'E');
    if (whole + fraction == 0 || (whole > 1 && bytes[first] == '0') || (last < end && !exponent)) {
      return false;
    }
    numbers = true;
    floating |= exponent;
    wholeDigits = Math.max(wholeDigits, whole);
    fractionDigits = Math.max(fractionDigits, fraction);
    return true;
  }

  private static int skipDigits(byte[] bytes, int from, int end) {
    int at = from;
    while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }
}
