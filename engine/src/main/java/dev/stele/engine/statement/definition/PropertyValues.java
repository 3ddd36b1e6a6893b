package dev.stele.engine.statement.definition;

import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.ValueParser;
import dev.stele.engine.metadata.CalendarValues;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the values of properties, with errors that name the property. */
final class PropertyValues {
  private PropertyValues() {}

  static boolean truth(String key, String value) {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw wrong(key, value, "true or false");
    }
    return value.equalsIgnoreCase("true");
  }

  static int integer(String key, String value, int least, int most) {
    if (value.strip().matches("[+-]?\\d{1,10}")) {
      long number = Long.parseLong(value.strip());
      if (number >= least && number <= most) {
        return (int) number;
      }
    }
    throw wrong(key, value, "a whole number from " + least + " to " + most);
  }

  /** A number above zero in its usual spelling, or null for -1, by which Doris unsets one. */
  static @Nullable String positiveOrUnset(String key, String value) {
    if (!value.strip().matches("-1|\\+?0*[1-9]\\d{0,8}")) {
      throw wrong(key, value, "a whole number from 1 up, or -1 for none");
    }
    int number = Integer.parseInt(value.strip());
    return number < 0 ? null : Integer.toString(number);
  }

  static <E extends Enum<E>> E choice(String key, String value, List<E> choices) {
    return choices.stream()
        .filter(choice -> choice.name().equalsIgnoreCase(value.strip()))
        .findAny()
        .orElseThrow(() -> wrong(key, value, "one of " + choices));
  }

  static LocalDateTime time(String key, String value) {
    try {
      return CalendarValues.time(ValueParser.parse(value.strip(), DataType.datetime(0)));
    } catch (SteleException _) {
      throw wrong(key, value, "a time such as '2030-01-01 12:00:00'");
    }
  }

  static SteleException wrong(String key, String value, String expected) {
    return TableDefinition.invalid(
        "Property '%s' must be %s, not '%s'".formatted(key, expected, value));
  }
}
