package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.format.Delimiter;
import dev.stele.engine.sql.parse.ColumnList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The named options of a load. A bad value is an error that names its option.
 *
 * @param kind what the user calls the load
 * @param noun what the user calls an option
 */
public record Options(String kind, String noun, Function<String, Optional<String>> values) {
  private static final Pattern DECIMAL = Pattern.compile("(\\d+(\\.\\d*)?|\\.\\d+)([eE]-\\d+)?");

  static Options ofJob(Map<String, String> properties) {
    return new Options(
        "Routine load", "property", name -> Optional.ofNullable(properties.get(name)));
  }

  /** An option that is there and is not empty. */
  public Optional<String> given(String name) {
    return values.apply(name).filter(value -> !value.isEmpty());
  }

  /** Which of the choices an option has, in any letter case. The first is its default. */
  public String choice(String name, String... choices) {
    String value = given(name).orElse(choices[0]);
    return Arrays.stream(choices)
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () -> unsupported(name, value, "Use one of " + String.join(", ", choices) + "."));
  }

  public boolean flag(String name, boolean otherwise) {
    String value = values.apply(name).orElse(Boolean.toString(otherwise));
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw invalid(name, value, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  public Optional<Long> number(String name, long least, long most) {
    return values
        .apply(name)
        .map(
            value -> {
              long number = value.matches("\\d{1,18}") ? Long.parseLong(value) : -1;
              if (number < least || number > most) {
                throw invalid(name, value, "a whole number from " + least + " to " + most);
              }
              return number;
            });
  }

  /** A number from 0, its default, to 1. */
  public double share(String name) {
    String value = values.apply(name).orElse("0");
    if (!DECIMAL.matcher(value).matches() || Double.parseDouble(value) > 1) {
      throw invalid(name, value, "a number from 0 to 1");
    }
    return Double.parseDouble(value);
  }

  public List<String> names(String name) {
    return given(name).stream()
        .flatMap(names -> Arrays.stream(names.split(",", -1)))
        .map(ColumnList::name)
        .toList();
  }

  public Optional<Delimiter> delimiter(String name) {
    Optional<String> value = values.apply(name);
    if (value.filter(String::isEmpty).isPresent()) {
      throw invalid(
          name, "", "a character; HTTP drops blanks, so write a tab \\t and a space \\x20");
    }
    return value.map(Delimiter::parse);
  }

  /**
   * Refuses an option, unless it asks for what happens anyway.
   *
   * @param harmless the value that does; empty if none does
   * @param advice why, or what to do
   */
  public void refuse(String name, String harmless, String advice) {
    Optional<String> value = given(name).filter(asked -> !asked.equalsIgnoreCase(harmless));
    if (value.isPresent()) {
      throw unsupported(name, value.get(), advice);
    }
  }

  public SteleException unsupported(String name, String value, String advice) {
    return new SteleException(
        ErrorCode.NOT_SUPPORTED,
        kind + " does not support the " + noun + " " + name + ": " + value + ". " + advice);
  }

  private SteleException invalid(String name, String value, String expected) {
    return new SteleException(
        ErrorCode.INVALID_ARGUMENT,
        "The " + noun + " " + name + " is '" + value + "', but must be " + expected + ".");
  }
}
