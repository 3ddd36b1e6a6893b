package dev.stele.engine.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.function.FunctionRegistry;
import dev.stele.engine.function.aggregate.AggregateFunctions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The text of HELP. In {@code help.txt}, a line that starts with {@code #} names a topic. */
final class Help {
  private static final Map<String, List<String>> TOPICS = readTopics();

  private Help() {}

  /** Every topic whose name has these words; for no words, the list of topics. */
  static List<String> lines(String words) {
    if (words.isBlank()) {
      return Stream.concat(
              Stream.of("Type HELP and one of these topics:"),
              TOPICS.keySet().stream().map(topic -> "  " + topic))
          .toList();
    }
    String wanted = words.strip().toUpperCase(Locale.ROOT);
    List<String> lines = new ArrayList<>();
    TOPICS.forEach(
        (topic, text) -> {
          if ((" " + topic).contains(" " + wanted) || wanted.startsWith(topic + " ")) {
            lines.addAll(text);
            lines.add("");
          }
        });
    if (lines.isEmpty()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "There is no help on '" + words + "'. The topics are " + TOPICS.keySet() + ".");
    }
    return lines.subList(0, lines.size() - 1);
  }

  private static Map<String, List<String>> readTopics() {
    Map<String, List<String>> topics = new LinkedHashMap<>();
    try (InputStream in = Objects.requireNonNull(Help.class.getResourceAsStream("help.txt"))) {
      for (String section : new String(in.readAllBytes(), UTF_8).substring(2).split("\n# ", -1)) {
        List<String> lines = section.strip().lines().toList();
        topics.put(lines.getFirst(), lines.subList(1, lines.size()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    topics.put(
        "FUNCTIONS",
        Stream.concat(FunctionRegistry.names().stream(), AggregateFunctions.names().stream())
            .filter(name -> Character.isLetter(name.charAt(0)))
            .sorted()
            .toList());
    return topics;
  }
}
