package dev.stele.benchmarks;

import dev.stele.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "all",
    description = "Runs the suites that have a peer, one after another, and sums them up.",
    sortOptions = false)
final class AllBenchmarks implements Callable<Integer> {
  private static final List<String> SUITES =
      List.of(
          "tpch",
          "tpch-10",
          "dashboard",
          "tpcds",
          "trino",
          "spark",
          "lake",
          "load",
          "trickle",
          "point",
          "fetch");

  /** The commands of those that are more than their names. */
  private static final Map<String, String> COMMANDS =
      Map.of("tpch-10", "tpch --scale 10", "trickle", "trickle --seconds 0");

  @Option(names = "--without", split = ",", paramLabel = "SUITE", description = "Leaves these out.")
  List<String> skipped = new ArrayList<>();

  @Option(
      names = "--with",
      paramLabel = "SUITE=OPTIONS",
      description = "More options for a suite, such as --with 'spark=--warm-up 1'.")
  Map<String, String> more = new HashMap<>();

  @Option(names = "--chart", paramLabel = "FILE", description = "Draws the ratios as an SVG file.")
  @Nullable Path chart;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!SUITES.containsAll(more.keySet()) || !SUITES.containsAll(skipped)) {
      throw new IllegalArgumentException("--with and --without take the names " + SUITES);
    }
    Path file = Files.createTempFile("stele-headlines", ".tsv");
    List<String> failed = new ArrayList<>();
    try {
      for (String suite : SUITES) {
        if (!skipped.contains(suite) && !run(suite, file)) {
          failed.add(suite);
        }
      }
      summarize(Headline.readAll(file));
    } finally {
      Files.delete(file);
    }
    if (!failed.isEmpty()) {
      throw new IllegalStateException("These suites failed: " + failed);
    }
    return 0;
  }

  /** Each has a process of its own, so that none inherits another's heap or compiled code. */
  private boolean run(String suite, Path headlines) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(words("bench " + COMMANDS.getOrDefault(suite, suite)));
    arguments.addAll(words(more.getOrDefault(suite, "")));
    System.out.printf("%n== %s%n%n", String.join(" ", arguments));
    arguments.addAll(List.of("--headlines", headlines.toString()));
    return Launcher.command(List.of(), arguments).inheritIO().start().waitFor() == 0;
  }

  private void summarize(List<Headline> headlines) throws IOException {
    Report report = new Report(List.of("", "Peer / Stele"));
    headlines.forEach(line -> report.add(List.of(line.name(), "%.2f".formatted(line.ratio()))));
    System.out.printf("%n== All%n%n");
    report.print();
    if (chart != null) {
      Files.writeString(chart, RatioChart.svg(headlines));
    }
  }

  private static List<String> words(String line) {
    return Pattern.compile("\\S+").matcher(line).results().map(MatchResult::group).toList();
  }
}
