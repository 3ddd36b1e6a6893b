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
    return describe(stele, "DuckDB and the JDBC drivers", OWN_PROCESS, baselineMegabytes);
  }

  /** For a peer with a process of its own. */
  static String describe(Stele stele, String peer, long pid) throws IOException {
    return describe(stele, peer, Path.of("/proc/" + pid), 0);
  }

  private static String describe(Stele stele, String peer, Path process, long baseline)
      throws IOException {
    if (!Files.exists(OWN_PROCESS)) {
      return "Peak memory is measured only on Linux.";
    }
    long servers = 0;
    for (ServerProcess server : stele.nodes().servers()) {
      servers += peakMegabytes(Path.of("/proc/" + server.pid()));
    }
    return "Peak resident memory: Stele %d MB; %s %d MB."
        .formatted(servers, peer, peakMegabytes(process) - baseline);
  }

  private static long peakMegabytes(Path process) throws IOException {
    return Files.readAllLines(process.resolve("status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000)
        .sum();
  }
}
