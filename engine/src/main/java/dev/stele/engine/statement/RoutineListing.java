package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.Json;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.ingest.JobControl;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.SecretProperties;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.parse.ddl.Statement;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Answers SHOW ROUTINE LOAD. */
record RoutineListing(StatementScope scope, SessionState session, JobControl control) {
  private static final List<ResultColumn> COLUMNS =
      Stream.concat(
              Stream.of(number("Id")),
              Stream.of(
                      "Name",
                      "CreateTime",
                      "DbName",
                      "TableName",
                      "State",
                      "DataSourceType",
                      "JobProperties",
                      "DataSourceProperties",
                      "Statistic",
                      "Progress",
                      "Lag",
                      "Leaders",
                      "ReasonOfStateChanged",
                      "OtherMsg",
                      "User",
                      "Comment")
                  .map(name -> text(name)))
          .toList();

  /** The jobs ask their brokers side by side, so that those that are down cost one timeout. */
  Listing of(Statement.ShowJobs show) {
    List<CompletableFuture<List<Literal>>> rows =
        RoutineStatements.find(scope.snapshot(), show.job(), session, show.all()).stream()
            .filter(job -> Inquiries.matches(job.name(), show.pattern()))
            .map(job -> CompletableFuture.supplyAsync(() -> row(job), Thread.ofPlatform()::start))
            .toList();
    return Listing.of(COLUMNS, rows.stream().map(Peers::await));
  }

  private List<Literal> row(RoutineJob job) {
    RoutineJob.Definition definition = job.definition();
    Optional<TableName> table =
        scope.snapshot().findTable(definition.tableId()).map(it -> it.descriptor().name());
    String lag = "{}";
    String message =
        shown(job)
            .map(JobPartition.Progress::lastError)
            .filter(it -> !it.isEmpty())
            .findFirst()
            .orElse("");
    try {
      lag = job.state() == RoutineJob.State.STOPPED ? lag : json(control.lag(job));
    } catch (SteleException e) {
      message = e.getMessage();
    }
    List<Literal> row = new ArrayList<>(List.of(Literal.of(job.id())));
    row.addAll(
        Listing.texts(
            job.name(),
            created(definition),
            table.map(TableName::database).orElse(""),
            table.map(TableName::table).orElse(""),
            job.state().name(),
            "KAFKA",
            json(new TreeMap<>(definition.options())),
            json(SecretProperties.shown(definition.source())),
            json(statistic(job)),
            json(byPartition(job, partition -> partition.shown().offset() - 1)),
            lag,
            json(job.isRunning() ? byPartition(job, JobPartition::leader) : Map.of()),
            job.reason(),
            message,
            definition.user(),
            definition.comment()));
    return row;
  }

  private String created(RoutineJob.Definition definition) {
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
        .format(Instant.ofEpochMilli(definition.createdMillis()).atZone(scope.facts().zone()));
  }

  private static Map<String, Long> statistic(RoutineJob job) {
    long loaded = shown(job).mapToLong(JobPartition.Progress::loadedRows).sum();
    long errors = shown(job).mapToLong(JobPartition.Progress::errorRows).sum();
    long unselected = shown(job).mapToLong(JobPartition.Progress::unselectedRows).sum();
    return new TreeMap<>(
        Map.of(
            "loadedRows",
            loaded,
            "errorRows",
            errors,
            "unselectedRows",
            unselected,
            "totalRows",
            loaded + errors + unselected,
            "unsealedRows",
            job.unsealed().mapToLong(SegmentRef::rowCount).sum(),
            "receivedBytes",
            shown(job).mapToLong(JobPartition.Progress::bytes).sum()));
  }

  private static Stream<JobPartition.Progress> shown(RoutineJob job) {
    return job.partitions().values().stream().map(JobPartition::shown);
  }

  private static Map<Integer, Long> byPartition(
      RoutineJob job, ToLongFunction<JobPartition> value) {
    Map<Integer, Long> values = new TreeMap<>();
    job.partitions()
        .forEach((number, partition) -> values.put(number, value.applyAsLong(partition)));
    return values;
  }

  private static String json(Object value) {
    return new String(Json.write(value), UTF_8);
  }
}
