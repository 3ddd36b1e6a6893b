package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dashboard",
    description =
        "Times a dashboard's queries on 20 million events, from one client and from many.",
    sortOptions = false)
final class DashboardBenchmark extends QuerySuite {
  private static final int ROWS_AT_SCALE_ONE = 20_000_000;
  private static final List<NamedQuery> QUERIES = NamedQuery.readAll("dashboard.txt");
  private static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)}");

  private final SplittableRandom random = new SplittableRandom(1);

  @Option(names = "--clients", paramLabel = "N", description = "For the second part. Default: 16.")
  int clients = 16;

  DashboardBenchmark() {
    super("Dashboard", "dashboard", QUERIES.size());
  }

  @Override
  DataSet data() {
    return options.generated(
        new HitData(options.folder("dashboard-csv"), options.scaled(ROWS_AT_SCALE_ONE)));
  }

  @Override
  List<Task> tasks(List<Integer> numbers) {
    return numbers.stream()
        .map(number -> QUERIES.get(number - 1))
        .map(query -> new Task(query.name(), () -> draw(query)))
        .toList();
  }

  /** Both sides are warm by now. A run is every query once, shared out among the clients. */
  @Override
  void timeMore(List<Task> tasks, Stele stele, DuckDb duckDb) throws SQLException {
    if (clients < 2) {
      return;
    }
    DuckDBConnection peer = duckDb.connection().unwrap(DuckDBConnection.class);
    List<Timings> runs = new ArrayList<>();
    for (int run = 0; run < options.runs; run++) {
      List<String> texts = new ArrayList<>(tasks.stream().map(task -> task.text().get()).toList());
      Collections.shuffle(texts, random);
      boolean steleFirst = run % 2 == 0;
      Crowd first = Crowd.ask(texts, clients, steleFirst ? stele::connectAgain : peer::duplicate);
      Crowd second = Crowd.ask(texts, clients, steleFirst ? peer::duplicate : stele::connectAgain);
      for (int i = 0; i < texts.size(); i++) {
        AnswerCheck.verify(
            texts.get(i),
            (steleFirst ? first : second).answers().get(i),
            (steleFirst ? second : first).answers().get(i),
            duckDb);
      }
      runs.add(Timings.inTurn(steleFirst, first.millis(), second.millis()));
    }
    Report report = new Report(Timings.HEADINGS);
    report.add(Timings.median(runs).cells("All the queries, from " + clients + " clients"));
    System.out.println();
    report.print();
    options.headline("Dashboard, " + clients + " clients, against DuckDB", Timings.median(runs));
  }

  private String draw(NamedQuery query) {
    return PARAMETER.matcher(query.text()).replaceAll(found -> draw(found.group(1)));
  }

  /** Values come from narrow ranges of rank, so that a query's work is alike in every run. */
  private String draw(String parameter) {
    return switch (parameter) {
      case "site" -> Integer.toString(random.nextInt(10, 20));
      case "country" -> "'" + HitData.country(random.nextInt(5, 10)) + "'";
      case "word" -> HitData.word(random.nextInt(400, 800));
      case "number" -> Integer.toString(random.nextInt(80, 100));
      case "day" ->
          "TIMESTAMP '" + HitData.FIRST_DAY.plusDays(random.nextInt(10, 15)) + " 00:00:00'";
      case "user" -> Long.toString(HitData.user(random.nextInt(1000, 2000)));
      case "session" ->
          Long.toString(
              HitData.session(random.nextInt(100), random.nextInt(HitData.DAYS * 86_400)));
      default -> throw new IllegalStateException("No parameter is called " + parameter);
    };
  }
}
