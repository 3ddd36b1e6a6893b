package dev.stele.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The milliseconds that the two sides took for the same work. */
record Timings(double stele, double peer) {
  static final List<String> HEADINGS = List.of("", "Stele ms", "DuckDB ms", "Ratio");

  static double millisSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e6;
  }

  /** Those of two sides that ran one after the other. */
  static Timings inTurn(boolean steleFirst, double first, double second) {
    return steleFirst ? new Timings(first, second) : new Timings(second, first);
  }

  static Timings median(List<Timings> runs) {
    return new Timings(median(runs, Timings::stele), median(runs, Timings::peer));
  }

  static Timings geometricMean(List<Timings> runs) {
    return new Timings(geometricMean(runs, Timings::stele), geometricMean(runs, Timings::peer));
  }

  static Timings sum(List<Timings> runs) {
    return new Timings(
        runs.stream().mapToDouble(Timings::stele).sum(),
        runs.stream().mapToDouble(Timings::peer).sum());
  }

  /** A row of a report, under {@link #HEADINGS}. A ratio above 1 favours Stele. */
  List<String> cells(String name) {
    return List.of(
        name, "%.1f".formatted(stele), "%.1f".formatted(peer), "%.2f".formatted(peer / stele));
  }

  @Override
  public String toString() {
    return "Stele %.1f ms, peer %.1f ms".formatted(stele, peer);
  }

  private static double median(List<Timings> runs, ToDoubleFunction<Timings> side) {
    double[] sorted = runs.stream().mapToDouble(side).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  private static double geometricMean(List<Timings> runs, ToDoubleFunction<Timings> side) {
    return Math.exp(runs.stream().mapToDouble(side).map(Math::log).average().orElseThrow());
  }
}
