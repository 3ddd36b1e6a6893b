package dev.stele.benchmarks;

import dev.stele.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The most memory that each side has had resident, as Linux counts it. */
final class PeakMemory {
  private static final Path OWN_PROCESS = Path.of("/proc/self");

  private final long baselineMegabytes;

  private PeakMemory(long baselineMegabytes) {
    this.baselineMegabytes = baselineMegabytes;
  }

  /** Starts to count this process's growth, most of which is then DuckDB's. */
  static PeakMemory watch() throws IOException {
    if (!Files.exists(OWN_PROCESS)) {
      return new PeakMemory(0);
    }
    // Writing 5 resets the peak.
    Files.writeString(OWN_PROCESS.resolve("clear_refs"), "5");
    return new PeakMemory(peakMegabytes(OWN_PROCESS));
  }

  String describe(Stele stele) throws IOException {
    if (!Files.exists(OWN_PROCESS)) {
      return "Peak memory is measured only on Linux.";
    }
    long servers = 0;
    for (ServerProcess server : stele.nodes().servers()) {
      servers += peakMegabytes(Path.of("/proc/" + server.pid()));
    }
    return "Peak resident memory: Stele %d MB; DuckDB and the JDBC drivers %d MB."
        .formatted(servers, peakMegabytes(OWN_PROCESS) - baselineMegabytes);
  }

  private static long peakMegabytes(Path process) throws IOException {
    return Files.readAllLines(process.resolve("status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000)
        .sum();
  }
}
