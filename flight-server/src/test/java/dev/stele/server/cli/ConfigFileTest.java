package dev.stele.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class ConfigFileTest {
  private final CommandSpec server = Main.serverOf(Main.commandLine());

  @TempDir Path folder;

  @Test
  void theShippedFileDescribesEveryOption() throws IOException {
    String described =
        ConfigFile.settings(server)
            .map(ConfigFileTest::describe)
            .collect(
                Collectors.joining(
                    "",
                    "# For bin/stele server --config FILE. The command line overrides it.\n",
                    ""));
    assertThat(Files.readString(Path.of("../distribution/stele.conf"))).isEqualTo(described);
  }

  @Test
  void theCommandLineOverridesTheFile() throws IOException {
    String file = write("\uFEFF# Ours\r\n\r\n data = /my data \r\nhost=a\r\nport-offset = 5");
    assertThat(ConfigFile.expand(List.of("--config", file, "--host=b"), server))
        .containsExactly("--config", file, "--host=b", "--data=/my data", "--port-offset=5");
  }

  @Test
  void anUnknownNameIsRefusedWithItsLine() throws IOException {
    String file = write("data = d\npassword = hush\n");
    assertThatThrownBy(() -> ConfigFile.expand(List.of("--config=" + file), server))
        .hasMessageContainingAll("line 2", "password-file")
        .hasMessageNotContaining("hush");
  }

  private static String describe(OptionSpec option) {
    return "\n# %s\n#%s = %s\n"
        .formatted(option.description()[0], ConfigFile.nameOf(option), option.paramLabel());
  }

  private String write(String text) throws IOException {
    return Files.writeString(folder.resolve("stele.conf"), text).toString();
  }
}
