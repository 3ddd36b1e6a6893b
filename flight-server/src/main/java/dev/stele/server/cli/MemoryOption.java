package dev.stele.server.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Checks {@code --memory}, which the launcher has already made the size of the heap. */
final class MemoryOption {
  private static final int LEAST_MEGABYTES = 256;

  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "The size of the heap, such as 8g or 512m. Default: half of the machine's.")
  void check(String size) {
    boolean valid =
        size.matches("[1-9]\\d{0,5}[gG]")
            || (size.matches("[1-9]\\d{0,8}[mM]")
                && Integer.parseInt(size, 0, size.length() - 1, 10) >= LEAST_MEGABYTES);
    if (!valid) {
      throw new ParameterException(
          command.commandLine(),
          "--memory must be at least %dm, in whole m or g, but is '%s'"
              .formatted(LEAST_MEGABYTES, size));
    }
  }
}
