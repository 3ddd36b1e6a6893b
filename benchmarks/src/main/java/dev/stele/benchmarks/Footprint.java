package dev.stele.benchmarks;

import dev.stele.testing.ServerProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a server holds, as Linux counts it. */
record Footprint(long heapMegabytes, long threads, long descriptors, long segmentFiles) {
  static Footprint of(ServerProcess server) throws IOException {
    Path process = Path.of("/proc/" + server.pid());
    return new Footprint(
        liveHeapBytes(server) >> 20,
        entries(process.resolve("task")),
        entries(process.resolve("fd")),
        entries(server.dataFolder().resolve("segments")));
  }

  static long liveHeapBytes(ServerProcess server) throws IOException {
    return liveClasses(server).stream()
        .mapToLong(line -> Long.parseLong(line.split(" +", 4)[2]))
        .sum();
  }

  /**
   * A line for each class, the largest first: its rank, objects, bytes and name. The heap is
   * collected first. The collector leaves dead space where moving objects does not pay, and fills
   * it with arrays.
   */
  static List<String> liveClasses(ServerProcess server) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process histogram =
        new ProcessBuilder(jcmd.toString(), Long.toString(server.pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = histogram.inputReader()) {
      List<String> lines = output.lines().map(String::strip).toList();
      if (lines.isEmpty() || !lines.getLast().startsWith("Total")) {
        throw new IOException("jcmd could not measure the heap: " + lines);
      }
      return lines.stream()
          .filter(line -> line.matches("\\d+: .+") && !line.contains("jdk.internal.vm.Filler"))
          .toList();
    }
  }

  /** Whether none of its figures exceeds the baseline's by more than the allowance's. */
  boolean isWithin(Footprint baseline, Footprint allowance) {
    return heapMegabytes <= baseline.heapMegabytes + allowance.heapMegabytes
        && threads <= baseline.threads + allowance.threads
        && descriptors <= baseline.descriptors + allowance.descriptors
        && segmentFiles <= baseline.segmentFiles + allowance.segmentFiles;
  }

  List<String> cells(String name) {
    return Stream.of(name, heapMegabytes, threads, descriptors, segmentFiles)
        .map(String::valueOf)
        .toList();
  }

  private static long entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.count();
    }
  }
}
