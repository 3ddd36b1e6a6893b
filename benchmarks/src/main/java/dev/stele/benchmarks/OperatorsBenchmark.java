package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "operators",
    description = "Times each kind of join, grouping, sort and window, and checks every answer.",
    sortOptions = false)
final class OperatorsBenchmark extends QuerySuite {
  private static final List<NamedQuery> QUERIES = NamedQuery.readAll("operators.txt");

  OperatorsBenchmark() {
    super("Operators", "tpch", QUERIES.size());
  }

  @Override
  DataSet data() {
    return options.data();
  }

  @Override
  List<Task> tasks(List<Integer> numbers) {
    return numbers.stream()
        .map(number -> QUERIES.get(number - 1))
        .map(query -> new Task(query.name(), query::text))
        .toList();
  }
}
