package dev.stele.server.fault;

import static dev.stele.api.error.ErrorCode.CONFLICT;
import static dev.stele.api.error.ErrorCode.CORRUPT_DATA;
import static dev.stele.api.error.ErrorCode.IO_ERROR;
import static dev.stele.api.error.ErrorCode.LABEL_EXISTS;
import static dev.stele.api.error.ErrorCode.OUTCOME_UNKNOWN;
import static dev.stele.api.error.ErrorCode.TABLE_NOT_FOUND;
import static dev.stele.api.error.ErrorCode.TRANSACTION_ABORTED;
import static dev.stele.api.error.ErrorCode.UNAVAILABLE;
import static java.util.stream.Collectors.joining;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.client.arrow.RowBatch;
import dev.stele.history.History;
import dev.stele.history.Table;
import dev.stele.history.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Reaches the cluster as programs do, through Stele's client and Flight, and records its reads. */
record Clients(FaultyCluster cluster, History history) {
  private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(3);

  /** The failures that the faults explain. Any other fails the run. */
  private static final Set<ErrorCode> EXPLAINED =
      Set.of(
          UNAVAILABLE,
          OUTCOME_UNKNOWN,
          CONFLICT,
          LABEL_EXISTS,
          TRANSACTION_ABORTED,
          TABLE_NOT_FOUND,
          IO_ERROR,
          CORRUPT_DATA);

  /** All nodes, in an order for one client to try them in. */
  List<Machine> anywhere(Random random) {
    List<Machine> order = new ArrayList<>(cluster.machines());
    Collections.shuffle(order, random);
    return order;
  }

  SteleClient connect(List<Machine> via) {
    String url =
        via.stream().map(it -> Machine.HOST + ":" + it.door().port()).collect(joining(","));
    return SteleClient.connect(url, "root", "", LOGIN_TIMEOUT);
  }

  /** Runs a statement through any node that is up. */
  void execute(String sql) {
    try (SteleClient client = connect(cluster.machines(Machine::isUp))) {
      client.execute(sql);
    }
  }

  /** Reads a table with one of its queries, and says whether that succeeded. */
  boolean read(Table table, List<Machine> via, Random random) {
    int plan = random.nextInt(table.queries().size());
    boolean distributed = random.nextInt(4) > 0;
    String how = "%s (query %d%s)".formatted(via.getFirst(), plan, distributed ? ", forced" : "");
    try (SteleClient client = connect(via)) {
      client.execute("SET force_distribution = " + distributed);
      long start = history.journal().now();
      history.read(table, how, start, tallies(client.query(table.queries().get(plan))));
      return true;
    } catch (SteleException e) {
      history.readFailed(table, how, explain(e));
      return false;
    }
  }

  /** Asks whether a label has committed, and records the answer. */
  boolean hasCommitted(SteleClient client, String label) {
    long start = history.journal().now();
    boolean committed = client.labelState(Table.DATABASE, label).isCommitted();
    history.label(label, start, committed);
    return committed;
  }

  /** A client's failure in words. */
  String explain(SteleException failure) {
    if (!EXPLAINED.contains(failure.code())) {
      cluster.noteBug("a request, with " + failure.code() + ",", failure);
    }
    return failure.code() + " " + failure.getMessage();
  }

  private static Map<Long, Tally> tallies(Rows rows) {
    Map<Long, Tally> tallies = new HashMap<>();
    try (rows) {
      for (RowBatch batch; (batch = rows.next()) != null; ) {
        for (int row = 0; row < batch.rowCount(); row++) {
          long[] values =
              batch.row(row).stream().mapToLong(it -> it.asBigInteger().longValueExact()).toArray();
          tallies.merge(
              values[0], new Tally(values[1], values[2], values[3], values[4]), Tally::plus);
        }
      }
    }
    return tallies;
  }
}
