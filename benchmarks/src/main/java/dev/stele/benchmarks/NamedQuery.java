package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.SqlFiles;
import java.util.List;

/** A line of a suite's file: a name, a colon and the query. */
record NamedQuery(String name, String text) {
  static List<NamedQuery> readAll(String file) {
    return SqlFiles.read("/dev/stele/benchmarks/" + file)
        .lines()
        .map(line -> line.split(": ", 2))
        .map(parts -> new NamedQuery(parts[0], parts[1]))
        .toList();
  }
}
