package dev.stele.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Prepares runs of this checkout's {@code bin/stele}. */
public final class Launcher {
  /** JVM options for short runs, where starting fast matters more than running fast. */
  public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1");

  private Launcher() {}

  /** A command that runs what Maven has already built. */
  public static ProcessBuilder command(List<String> javaOptions, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(script().toString());
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("STELE_SKIP_BUILD", "true");
    builder.environment().put("STELE_JAVA_OPTIONS", String.join(" ", javaOptions));
    builder.environment().remove("STELE_PASSWORD");
    builder.environment().remove(ClusterProcess.SECRET_VARIABLE);
    return builder;
  }

  /** The path of {@code bin/stele}. */
  public static Path script() {
    Path start = Path.of(System.getProperty("stele.home", "")).toAbsolutePath();
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      Path script = folder.resolve("bin/stele");
      if (Files.isExecutable(script)) {
        return script;
      }
    }
    throw new IllegalStateException("There is no bin/stele in or above " + start);
  }
}
