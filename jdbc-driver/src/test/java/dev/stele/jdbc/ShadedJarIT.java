package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class ShadedJarIT {
  private static final Path JAR = Path.of("target", "stele-jdbc.jar");

  @Test
  void holdsNothingThatCouldClashWithAnotherLibrary() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> !name.endsWith("/")))
          .contains("META-INF/services/java.sql.Driver")
          .allMatch(
              name ->
                  name.matches(
                      "dev/stele/jdbc/.*|META-INF/([^/]+|services/(java.sql.Driver|dev.stele.jdbc.*))"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void worksAloneWithNoFlagAndNoWarning(int version, @TempDir Path folder) throws Exception {
    Optional<Path> home = findJava(version);
    assumeTrue(home.isPresent(), "No Java " + version + " is installed beside this one");
    String program = PlainProgram.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(folder.resolve(program).getParent());
    Files.copy(Path.of("target", "test-classes", program), folder.resolve(program));

    ProcessBuilder command =
        new ProcessBuilder(
                home.orElseThrow().resolve("bin/java").toString(),
                "-cp",
                JAR + File.pathSeparator + folder,
                PlainProgram.class.getName(),
                SERVER.jdbcUrl())
            .redirectErrorStream(true);
    command.environment().clear();
    Process process = command.start();
    try {
      assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
          .isEqualTo("Java %d: 160000 rows, 1 columns, 42S02\n", version);
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  private static Optional<Path> findJava(int version) throws IOException {
    try (Stream<Path> homes = Files.list(Path.of(System.getProperty("java.home")).getParent())) {
      for (Path home : homes.sorted().toList()) {
        Path release = home.resolve("release");
        if (Files.exists(release)
            && Files.readString(release).contains("JAVA_VERSION=\"" + version)) {
          return Optional.of(home);
        }
      }
    }
    return Optional.empty();
  }
}
