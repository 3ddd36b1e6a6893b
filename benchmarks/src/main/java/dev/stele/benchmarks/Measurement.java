package dev.stele.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The times of a suite's tasks, in order.
 *
 * @param cold the very first run
 * @param warm the medians of the runs after the warm-up
 */
record Measurement(List<Timings> cold, List<Timings> warm) {
  /** A run counts as faster if it takes less than this share of the best time before it. */
  private static final double FASTER = 0.97;

  private static final int MAX_WARM_UP_RUNS = 50;

  /** Does each task once on each side. */
  interface Run {
    List<Timings> time(boolean steleFirst) throws SQLException, IOException;
  }

  /**
   * Warms both sides, and then times them, changing which goes first with every run.
   *
   * @param patience the warm-up ends after so many runs in a row in which neither side got faster
   */
  static Measurement take(BenchmarkOptions options, int patience, Run run)
      throws SQLException, IOException {
    List<Timings> cold = logged("Cold run", run.time(true));
    Timings best = Timings.geometricMean(cold);
    Integer fixed = options.warmUp;
    int steady = 0;
    for (int i = 1; fixed != null ? i <= fixed : steady < patience && i <= MAX_WARM_UP_RUNS; i++) {
      Timings latest = Timings.geometricMean(logged("Warm-up " + i, run.time(i % 2 == 0)));
      boolean faster =
          latest.stele() < best.stele() * FASTER || latest.peer() < best.peer() * FASTER;
      steady = faster ? 0 : steady + 1;
      best =
          new Timings(Math.min(best.stele(), latest.stele()), Math.min(best.peer(), latest.peer()));
    }
    List<List<Timings>> runs = new ArrayList<>();
    for (int i = 1; i <= options.runs; i++) {
      runs.add(logged("Run " + i, run.time(i % 2 == 0)));
    }
    return new Measurement(
        cold,
        IntStream.range(0, cold.size())
            .mapToObj(task -> Timings.median(runs.stream().map(times -> times.get(task)).toList()))
            .toList());
  }

  static List<String> headings(String peer) {
    return List.of(
        "", "Stele ms", peer + " ms", "Ratio", "", "Stele cold", peer + " cold", "Ratio");
  }

  /** A row of a report, under {@link #headings}. */
  List<String> cells(int task, String name) {
    return Stream.concat(warm.get(task).cells(name).stream(), cold.get(task).cells("").stream())
        .toList();
  }

  /** The tasks from one position to before another. */
  Measurement tasks(int from, int to) {
    return new Measurement(cold.subList(from, to), warm.subList(from, to));
  }

  /** All the tasks as one. */
  Measurement geometricMean() {
    return new Measurement(
        List.of(Timings.geometricMean(cold)), List.of(Timings.geometricMean(warm)));
  }

  /** All the tasks, one after another. */
  Measurement total() {
    return new Measurement(List.of(Timings.sum(cold)), List.of(Timings.sum(warm)));
  }

  private static List<Timings> logged(String name, List<Timings> times) {
    System.err.println(name + ": " + Timings.geometricMean(times));
    return times;
  }
}
