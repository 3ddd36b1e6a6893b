package dev.stele.cases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A file of cases, in the format that the module's README describes. */
public record CaseFile(Path path) {
  private static final String EXTENSION = ".cases";

  /** Every case file, for a test that runs in a module's folder. */
  public static List<CaseFile> all() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("..", "sql-cases"))) {
      return files
          .filter(file -> file.toString().endsWith(EXTENSION))
          .sorted()
          .map(CaseFile::new)
          .toList();
    }
  }

  /**
   * Plays the cases in a new database, and throws an AssertionError that lists every wrong answer.
   */
  public void play(SqlClient client) throws IOException {
    List<String> faults = new ArrayList<>();
    String database = toString().replace('-', '_');
    require(client, "CREATE DATABASE " + database);
    require(client, "USE " + database);
    for (Case next : read()) {
      // The last round leaves both switches on, as they are by default.
      for (int switches = next.isQuery() ? 0 : 3; switches <= 3; switches++) {
        String settings = next.isQuery() ? setSwitches(client, switches) : "";
        for (String difference : next.differences(client.run(next.sql()))) {
          faults.add(
              path.getFileName()
                  + ":"
                  + next.line()
                  + settings
                  + ": "
                  + next.sql()
                  + "\n    "
                  + difference);
        }
      }
    }
    if (!faults.isEmpty()) {
      throw new AssertionError(String.join("\n", faults));
    }
  }

  /** The file's name without its extension. */
  @Override
  public String toString() {
    return path.getFileName().toString().replace(EXTENSION, "");
  }

  private static String setSwitches(SqlClient client, int switches) {
    boolean pruning = (switches & 1) != 0;
    boolean filters = (switches & 2) != 0;
    require(client, "SET enable_pruning = " + pruning);
    require(client, "SET enable_runtime_filters = " + filters);
    return " (pruning " + pruning + ", runtime filters " + filters + ")";
  }

  private static void require(SqlClient client, String sql) {
    if (client.run(sql) instanceof SqlClient.Failure failure) {
      throw new AssertionError(sql + " failed: " + failure.message());
    }
  }

  private List<Case> read() throws IOException {
    List<String> lines = Files.readAllLines(path);
    List<Case> cases = new ArrayList<>();
    int next = 0;
    while (next < lines.size()) {
      if (lines.get(next).isBlank() || lines.get(next).startsWith("#")) {
        next++;
        continue;
      }
      int first = next;
      while (!lines.get(next).endsWith(";")) {
        if (++next == lines.size()) {
          throw new AssertionError(path + ":" + (first + 1) + ": the statement has no end");
        }
      }
      int firstExpectation = ++next;
      while (next < lines.size() && lines.get(next).matches("[=>~!] .+")) {
        next++;
      }
      String sql = String.join("\n", lines.subList(first, firstExpectation));
      cases.add(
          new Case(
              first + 1,
              sql.substring(0, sql.length() - 1),
              lines.subList(firstExpectation, next)));
    }
    return cases;
  }
}
