package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The server's options as lines of {@code name = value}. */
final class ConfigFile {
  static final String OPTION = "--config";

  private static final Pattern LINE = Pattern.compile("([a-z-]+)\\s*=\\s*(.*)");

  private ConfigFile() {}

  /** The arguments, and then each option of the file that they name and do not give themselves. */
  static List<String> expand(List<String> arguments, CommandSpec server) {
    String file = valueOf(OPTION, arguments);
    if (file == null || file.isEmpty()) {
      return arguments;
    }
    List<String> all = new ArrayList<>(arguments);
    List<String> lines = read(file);
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      Matcher setting = LINE.matcher(line);
      String option = setting.matches() ? "--" + setting.group(1) : "";
      if (settings(server).noneMatch(known -> known.longestName().equals(option))) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "%s, line %d: expected name = value, with one of the names %s."
                .formatted(file, number, settings(server).map(ConfigFile::nameOf).toList()));
      }
      if (valueOf(option, arguments) == null) {
        all.add(option + "=" + setting.group(2));
      }
    }
    return all;
  }

  static Stream<OptionSpec> settings(CommandSpec server) {
    return server.options().stream()
        .filter(option -> option.arity().min() > 0 && !option.longestName().equals(OPTION));
  }

  static String nameOf(OptionSpec option) {
    return option.longestName().substring(2);
  }

  private static @Nullable String valueOf(String option, List<String> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i).startsWith(option + "=")) {
        return arguments.get(i).substring(option.length() + 1);
      }
      if (arguments.get(i).equals(option)) {
        return i + 1 < arguments.size() ? arguments.get(i + 1) : "";
      }
    }
    return null;
  }

  private static List<String> read(String file) {
    try {
      return Files.readString(Path.of(file)).replaceFirst("^\uFEFF", "").lines().toList();
    } catch (IOException e) {
      throw Main.at(file, e);
    }
  }
}
