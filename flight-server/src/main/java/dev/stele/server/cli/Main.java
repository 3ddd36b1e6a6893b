package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.function.cast.Printable;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point, which turns failures into messages and exit codes. */
@Command(
    name = "stele",
    description = "A real-time analytical database.",
    subcommands = {ServerCommand.class, SqlCommand.class, LoadCommand.class, RehearseCommand.class},
    footer = {
      "  demo    Loads sample data into a temporary server, and shows a few queries.",
      "  bench   Runs a benchmark side by side with DuckDB."
    })
public final class Main {
  private static final int FAILED = 1;
  private static final int LABEL_EXISTS = 3;
  private static final int OUTCOME_UNKNOWN = 4;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    // gRPC logs through the JDK, and only what it also reports as a failure.
    LogManager.getLogManager().reset();
    System.exit(run(List.of(arguments)));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, _, _) -> report(failure));
  }

  private static int run(List<String> arguments) {
    CommandLine commands = commandLine();
    try {
      List<String> all =
          arguments.indexOf("server") == 0
              ? ConfigFile.expand(arguments, serverOf(commands))
              : arguments;
      return commands.execute(all.toArray(String[]::new));
    } catch (SteleException e) {
      return report(e);
    }
  }

  static CommandLine.Model.CommandSpec serverOf(CommandLine commands) {
    return Objects.requireNonNull(commands.getSubcommands().get("server")).getCommandSpec();
  }

  /** Prints a failure, and returns its exit code. */
  static int report(Exception exception) {
    SteleException failure = explain(exception);
    System.err.println("Error: " + Printable.of(failure.getMessage()));
    if (failure.code() == ErrorCode.LABEL_EXISTS) {
      System.err.println("The load was skipped.");
    }
    if (failure.code() == ErrorCode.INTERNAL_ERROR && failure.getCause() != null) {
      failure.getCause().printStackTrace(System.err);
    }
    return switch (failure.code()) {
      case LABEL_EXISTS -> LABEL_EXISTS;
      case OUTCOME_UNKNOWN -> OUTCOME_UNKNOWN;
      default -> FAILED;
    };
  }

  /** The failure, with the place where it happened before its message. */
  static SteleException at(String place, Exception exception) {
    SteleException failure = explain(exception);
    return new SteleException(
        failure.code(), place + ": " + failure.getMessage(), failure.getCause());
  }

  private static SteleException explain(Exception failure) {
    if (!(failure instanceof IOException unreadable)) {
      return SteleException.from(failure);
    }
    String message =
        switch (unreadable) {
          case NoSuchFileException _ -> "There is no such file.";
          case AccessDeniedException _ -> "Permission denied.";
          case CharacterCodingException _ ->
              "The text is not in the encoding that was expected: UTF-8, unless --encoding names another.";
          default -> String.valueOf(unreadable.getMessage());
        };
    return new SteleException(ErrorCode.IO_ERROR, message, failure);
  }
}
