package dev.stele.engine.function.scalar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.expression.Literal;
import dev.stele.engine.expression.ModelCheck;
import dev.stele.engine.expression.Samples;
import dev.stele.engine.function.FunctionRegistry;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextFunctionsTest {
  private final Samples samples = new Samples(3);
  private final Supplier<Literal> text = samples.texts(20);
  private final Supplier<Literal> word = samples.texts(2);
  private final Supplier<Literal> count = samples.counts(12);

  @Test
  void measuresAndCases() {
    ofText("length", s -> s.getBytes(UTF_8).length);
    ofText("char_length", TextFunctionsTest::characters);
    ofText("ascii", s -> s.isEmpty() ? 0 : s.getBytes(UTF_8)[0] & 0xFF);
    ofText("lower", s -> s.toLowerCase(Locale.ROOT));
    ofText("upper", s -> s.toUpperCase(Locale.ROOT));
    ofText("reverse", s -> new StringBuilder(s).reverse().toString());
    ofText("trim", String::strip);
  }

  @Test
  void slices() {
    check("left", List.of(text, count), (s, row) -> slice(s, 0, number(row, 1)));
    check(
        "right",
        List.of(text, count),
        (s, row) -> slice(s, Math.max(0, characters(s) - number(row, 1)), 100));
    check("substring", List.of(text, count), (s, row) -> substring(s, number(row, 1), 100));
    check(
        "substring",
        List.of(text, count, count),
        (s, row) -> substring(s, number(row, 1), number(row, 2)));
    withWord("ltrim", (s, t) -> s.replaceFirst("^(" + Pattern.quote(t) + ")*", ""));
    withWord("rtrim", (s, t) -> s.replaceFirst("(" + Pattern.quote(t) + ")*$", ""));
    check(
        "split_part",
        List.of(text, word, samples.counts(4)),
        (s, row) -> {
          String[] parts = s.split(Pattern.quote(row.get(1).asString()), -1);
          int index = number(row, 2) < 0 ? parts.length + number(row, 2) : number(row, 2) - 1;
          return row.get(1).asString().isEmpty()
              ? ""
              : index >= 0 && index < parts.length ? parts[index] : null;
        });
  }

  @Test
  void searches() {
    withWord("starts_with", String::startsWith);
    withWord("ends_with", String::endsWith);
    withWord("instr", (s, t) -> locate(t, s, 1));
    check(
        "locate",
        List.of(word, text, count),
        (t, row) -> locate(t, row.get(1).asString(), number(row, 2)));
  }

  @Test
  void newText() {
    withWord("concat", String::concat);
    check(
        "replace",
        List.of(text, word, word),
        (s, row) ->
            row.get(1).asString().isEmpty()
                ? s
                : s.replace(row.get(1).asString(), row.get(2).asString()));
    Supplier<Literal> width = () -> Literal.of(samples.below(30) - 2);
    check("repeat", List.of(text, width), (s, row) -> s.repeat(Math.max(0, number(row, 1))));
    check("lpad", List.of(text, width, word), (s, row) -> pad(s, row, "%2$s%1$s"));
    check("rpad", List.of(text, width, word), (s, row) -> pad(s, row, "%1$s%2$s"));
    for (int round = 0; round < 100; round++) {
      new ModelCheck(samples, List.of(word, word, word, word))
          .check(
              in -> FunctionRegistry.call("concat_ws", in),
              (row, _) ->
                  row.getFirst().isNull()
                      ? null
                      : row.stream()
                          .skip(1)
                          .filter(part -> !part.isNull())
                          .map(Literal::asString)
                          .collect(Collectors.joining(row.getFirst().asString())));
    }
  }

  @Test
  void likeAgreesWithRegularExpressions() {
    Supplier<Literal> pattern =
        () ->
            Literal.of(
                Stream.generate(() -> samples.oneIn(2) ? "%" : samples.text(2))
                    .limit(samples.below(7))
                    .collect(Collectors.joining()));
    for (int round = 0; round < 3000; round++) {
      new ModelCheck(samples, List.of(samples.texts(samples.oneIn(2) ? 4 : 20), pattern))
          .strict("like", (row, _) -> like(row, "\\"));
    }
    check(
        "like",
        List.of(samples.texts(4), pattern, () -> Literal.of(samples.pick(List.of("é", "%", "")))),
        (_, row) -> like(row, row.get(2).asString()));
  }

  private static boolean like(List<Literal> row, String escape) {
    List<String> letters =
        row.get(1).asString().codePoints().mapToObj(Character::toString).toList();
    StringBuilder regex = new StringBuilder();
    int at = 0;
    while (at < letters.size()) {
      String letter = letters.get(at++);
      if (letter.equals(escape) && at < letters.size()) {
        regex.append(Pattern.quote(letters.get(at++)));
      } else {
        regex.append(letter.equals("%") ? ".*" : letter.equals("_") ? "." : Pattern.quote(letter));
      }
    }
    return row.getFirst().asString().matches(regex.toString());
  }

  private static String pad(String s, List<Literal> row, String order) {
    int width = number(row, 1);
    String padding = row.get(2).asString();
    if (width <= characters(s)) {
      return width < 0 ? null : slice(s, 0, width);
    }
    String filler = slice(padding.repeat(width), 0, width - characters(s));
    return padding.isEmpty() ? "" : order.formatted(s, filler);
  }

  private static int locate(String needle, String s, int from) {
    if (from < 1 || from > characters(s) + 1) {
      return 0;
    }
    int found = s.indexOf(needle, s.offsetByCodePoints(0, from - 1));
    return found < 0 ? 0 : s.codePointCount(0, found) + 1;
  }

  private static String substring(String s, int at, int length) {
    int from = at < 0 ? characters(s) + at : at - 1;
    return from < 0 ? "" : slice(s, from, length);
  }

  private static String slice(String s, int from, int length) {
    return s.codePoints()
        .skip(from)
        .limit(Math.max(0, length))
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }

  private static int characters(String s) {
    return s.codePointCount(0, s.length());
  }

  private static int number(List<Literal> row, int index) {
    return Math.clamp(row.get(index).asLong(), -1000, 1000);
  }

  private void ofText(String function, Function<String, Object> model) {
    check(function, List.of(text), (s, _) -> model.apply(s));
  }

  private void withWord(String function, BiFunction<String, String, Object> model) {
    check(function, List.of(text, word), (s, row) -> model.apply(s, row.get(1).asString()));
  }

  private void check(
      String function,
      List<Supplier<Literal>> inputs,
      BiFunction<String, List<Literal>, Object> model) {
    for (int round = 0; round < 80; round++) {
      new ModelCheck(samples, inputs)
          .strict(function, (row, _) -> model.apply(row.getFirst().asString(), row));
    }
  }
}
