package dev.stele.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/stele bench} and {@code bin/stele demo}. */
@Command(
    name = "stele",
    subcommands = {Main.Bench.class, Demo.class})
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Command(
      name = "bench",
      description = "Runs a benchmark, side by side with a peer where there is one.",
      subcommands = {
        AllBenchmarks.class,
        TpchBenchmark.class,
        TpcdsBenchmark.class,
        DashboardBenchmark.class,
        FunctionsBenchmark.class,
        OperatorsBenchmark.class,
        TrinoBenchmark.class,
        SparkBenchmark.class,
        LakeBenchmark.class,
        LoadBenchmark.class,
        UpsertBenchmark.class,
        NeedleBenchmark.class,
        RollupBenchmark.class,
        SmallLoadsBenchmark.class,
        TrickleBenchmark.class,
        KafkaBenchmark.class,
        PointBenchmark.class,
        FetchBenchmark.class,
        BatchBenchmark.class,
        MixedBenchmark.class,
        StopBenchmark.class,
        Soak.class,
        PlanCacheBenchmark.class,
        ReplicationBenchmark.class,
        FailoverBenchmark.class,
        MetadataBenchmark.class
      })
  static final class Bench {}

  private Main() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    System.exit(
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, _, _) -> report(failure))
            .execute(arguments));
  }

  private static int report(Exception failure) throws Exception {
    if (failure instanceof CompletionException && failure.getCause() instanceof Exception cause) {
      return report(cause);
    }
    if (failure instanceof SQLException
        || failure instanceof IOException
        || failure instanceof IllegalStateException
        || failure instanceof IllegalArgumentException) {
      System.err.println("Error: " + failure.getMessage());
      return 1;
    }
    throw failure;
  }
}
