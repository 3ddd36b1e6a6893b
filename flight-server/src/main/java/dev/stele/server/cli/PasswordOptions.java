package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a password comes from. It is never an argument, which other users could see. */
final class PasswordOptions {
  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Takes the password from a file's first line, and not from STELE_PASSWORD.")
  @Nullable Path file;

  @Option(names = "--ask-password", description = "Asks for the password.")
  boolean ask;

  String read() {
    if (ask) {
      return Optional.ofNullable(System.console())
          .map(console -> console.readPassword("Password: "))
          .map(String::new)
          .orElseThrow(
              () ->
                  new SteleException(
                      ErrorCode.INVALID_ARGUMENT,
                      "There is no terminal to ask for the password on."));
    }
    if (file == null) {
      return Objects.requireNonNullElse(System.getenv("STELE_PASSWORD"), "");
    }
    try {
      return Files.readString(file).lines().findFirst().orElse("");
    } catch (IOException e) {
      throw Main.at(file.toString(), e);
    }
  }
}
