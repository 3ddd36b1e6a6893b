package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
    name = "functions",
    description = "Times scalar and aggregate functions over one table, and checks every answer.",
    sortOptions = false)
final class FunctionsBenchmark extends QuerySuite {
  private static final long ROWS_AT_SCALE_ONE = 2_000_000;

  private static final List<Query> QUERIES =
      NamedQuery.readAll("functions.txt").stream().map(Query::parse).toList();

  private record Query(String name, String ours, String theirs) {
    /** The text is a select list and, after {@code <>}, DuckDB's if that differs. */
    static Query parse(NamedQuery line) {
      String[] lists = line.text().split(" <> ", 2);
      return new Query(line.name(), select(lists[0]), select(lists[lists.length - 1]));
    }

    private static String select(String list) {
      return "SELECT " + list.replaceFirst("(?= GROUP BY )|$", " FROM " + VisitData.TABLE);
    }
  }

  FunctionsBenchmark() {
    super("Functions", "functions", QUERIES.size());
  }

  @Override
  DataSet data() {
    long rows = Math.round(options.scale.doubleValue() * ROWS_AT_SCALE_ONE);
    return options.generated(new VisitData(options.folder("functions-csv"), rows));
  }

  @Override
  List<Task> tasks(List<Integer> numbers) {
    return numbers.stream()
        .map(number -> QUERIES.get(number - 1))
        .map(query -> new Task(query.name(), query::ours))
        .toList();
  }

  @Override
  AnswerCheck.Peer peer(DuckDb duckDb) {
    Map<String, String> theirs =
        QUERIES.stream().collect(Collectors.toMap(Query::ours, Query::theirs));
    return sql -> duckDb.query(theirs.getOrDefault(sql, sql));
  }
}
