package dev.stele.server.cli;

import dev.stele.client.SteleClient;
import dev.stele.server.LocalEngine;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Which database a command works on. */
final class DatabaseOptions {
  private static final String DEFAULT_URL = "127.0.0.1:8070";

  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "Servers, as [jdbc:stele://]HOST[:PORT][,...][/DB]. Default: " + DEFAULT_URL + ".")
  @Nullable String url;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Runs embedded on this data folder, which no server may be using.")
  @Nullable Path data;

  @Mixin ColdDataOption cold = new ColdDataOption();

  @Option(names = "--user", paramLabel = "NAME", description = "Default: root.")
  String user = LocalEngine.ROOT_USER;

  @Mixin PasswordOptions password = new PasswordOptions();
  @Mixin MemoryOption memory = new MemoryOption();

  Database open() {
    if (data == null) {
      if (cold.folder != null) {
        throw new ParameterException(command.commandLine(), "--cold-data needs --data");
      }
      return new RemoteDatabase(
          SteleClient.connect(url == null ? DEFAULT_URL : url, user, password.read()));
    }
    if (url != null) {
      throw new ParameterException(command.commandLine(), "Give --url or --data, but not both");
    }
    return EmbeddedDatabase.open(cold.beside(data), user, password.read());
  }
}
