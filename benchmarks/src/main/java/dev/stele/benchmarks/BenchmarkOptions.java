package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.testing.ClusterProcess;
import dev.stele.testing.Launcher;
import dev.stele.testing.ServerProcess;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every suite has. */
final class BenchmarkOptions {
  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The data's scale. Default: 1, or 1 GB.")
  BigDecimal scale = BigDecimal.ONE;

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs. Default: 5.")
  int runs = 5;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Runs to warm up with. Default: until the times stop falling.")
  @Nullable Integer warmUp;

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Keeps the CSV files and the databases. Default: benchmarks/target/work.")
  @Nullable Path work;

  @Option(names = "--memory", paramLabel = "SIZE", description = "The server's --memory.")
  @Nullable String memory;

  @Option(
      names = {"-J", "--server-jvm"},
      paramLabel = "OPTION",
      description =
          "An option for the server's JVM, such as -J-XX:StartFlightRecording=filename=f.jfr.")
  List<String> javaOptions = new ArrayList<>();

  @Option(names = "--headlines", hidden = true)
  @Nullable Path headlines;

  void check() {
    if (runs < 1) {
      throw new IllegalArgumentException("--runs must be at least 1, but is " + runs);
    }
  }

  /** How many there are of something, of which scale 1 has this many. */
  int scaled(int count) {
    return (int) (scale.doubleValue() * count);
  }

  /** The CSV files, which are generated at first use. */
  TpchData data() {
    return generated(new TpchData(folder("csv"), scale.doubleValue()));
  }

  <T extends DataSet> T generated(T data) {
    check();
    System.err.println("Preparing the CSV files in " + data.folder());
    data.generate();
    return data;
  }

  /** A folder of this scale's own. */
  Path folder(String name) {
    Path root = work != null ? work : Launcher.script().resolveSibling("../benchmarks/target/work");
    return root.resolve("scale-" + scale.stripTrailingZeros().toPlainString())
        .resolve(name)
        .toAbsolutePath()
        .normalize();
  }

  ServerProcess startServer(Path dataFolder, String... moreJavaOptions) {
    return ServerProcess.start(
        dataFolder,
        Stream.concat(javaOptions.stream(), Stream.of(moreJavaOptions)).toList(),
        memory == null ? List.of() : List.of("--memory", memory));
  }

  /** Unless --memory says otherwise, several nodes share the memory that one would take. */
  Nodes startNodes(Path folder, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("--nodes must be at least 1, but is " + count);
    }
    if (count == 1) {
      return Nodes.of(startServer(folder));
    }
    String share = Runtime.getRuntime().maxMemory() / count / (1 << 20) + "m";
    List<String> serverOptions = List.of("--memory", memory == null ? share : memory);
    return Nodes.of(ClusterProcess.start(count, folder, javaOptions, serverOptions));
  }

  /** Hands one of the suite's main figures to {@code bench all}, if that is running it. */
  void headline(String name, Timings times) {
    if (headlines != null) {
      new Headline(name, times.peer() / times.stele()).appendTo(headlines);
    }
  }

  /** The same, for the warm times of a measurement's first task. */
  void headline(String name, Measurement times) {
    headline(name, times.warm().getFirst());
  }

  /** What a headline says of a scale other than the usual one. */
  String atScale() {
    return scale.compareTo(BigDecimal.ONE) == 0 ? "" : ", scale " + scale.toPlainString();
  }

  String describe() {
    return "scale %s, %d cores, median of %d runs"
        .formatted(scale.toPlainString(), Runtime.getRuntime().availableProcessors(), runs);
  }
}
