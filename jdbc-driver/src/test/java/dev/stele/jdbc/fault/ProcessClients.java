package dev.stele.jdbc.fault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stele.history.History;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Table;
import dev.stele.history.Tally;
import dev.stele.testing.HttpApi;
import dev.stele.testing.ServerProcess;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Loads and reads over JDBC and HTTP, trying nodes in the given order, and records the answers. */
record ProcessClients(History history) {
  private static final String OUTCOME_UNKNOWN = "40003";
  private static final String INTERNAL_ERROR = "XX000";

  enum Style {
    INSERT,
    STREAM_LOAD,
    TWO_PHASE_STREAM_LOAD
  }

  static Connection connect(List<ServerProcess> via) throws SQLException {
    String addresses = via.stream().map(ServerProcess::address).collect(Collectors.joining(","));
    return DriverManager.getConnection("jdbc:stele://" + addresses, "root", "");
  }

  Outcome write(Load load, Style style, List<ServerProcess> via) {
    Outcome outcome =
        switch (style) {
          case INSERT -> insert(load, via);
          case STREAM_LOAD -> streamLoad(load, via);
          case TWO_PHASE_STREAM_LOAD -> loadInTwoPhases(load, via);
        };
    history.end(load, outcome, style + " through " + via.get(0).address());
    return outcome;
  }

  boolean read(Table table, String query, List<ServerProcess> via) {
    try (Connection connection = connect(via);
        Statement statement = connection.createStatement()) {
      statement.execute("SET force_distribution = true");
      long start = history.journal().now();
      Map<Long, Tally> tallies = new HashMap<>();
      try (ResultSet rows = statement.executeQuery(query)) {
        while (rows.next()) {
          Tally tally =
              new Tally(rows.getLong(2), rows.getLong(3), rows.getLong(4), rows.getLong(5));
          tallies.merge(rows.getLong(1), tally, Tally::plus);
        }
      }
      history.read(table, via.get(0).address(), start, tallies);
      return true;
    } catch (SQLException e) {
      history.readFailed(table, via.get(0).address(), explain(e));
      return false;
    }
  }

  private Outcome insert(Load load, List<ServerProcess> via) {
    try (Connection connection = connect(via);
        Statement statement = connection.createStatement()) {
      int count = statement.executeUpdate(load.insert());
      history.label(load.label(), load.start(), true);
      // With no count, the answer was lost and the label may have committed a rival's rows.
      return count == load.rows().size() ? Outcome.ACKNOWLEDGED : Outcome.UNKNOWN;
    } catch (SQLException e) {
      history.journal().note(load + ": " + explain(e));
      return OUTCOME_UNKNOWN.equals(e.getSQLState()) ? Outcome.UNKNOWN : Outcome.REFUSED;
    }
  }

  /** With no reply, it sends the load to the next node under the same label, as the docs advise. */
  private Outcome streamLoad(Load load, List<ServerProcess> via) {
    Outcome otherwise = Outcome.REFUSED;
    for (ServerProcess node : via) {
      try {
        JsonNode reply = send(load, node, false);
        if (reply.path("ExistingJobStatus").asText().equals("FINISHED")) {
          history.label(load.label(), load.start(), true);
        }
        return succeeded(reply) ? Outcome.ACKNOWLEDGED : otherwise;
      } catch (UncheckedIOException e) {
        otherwise = Outcome.UNKNOWN;
      }
    }
    return otherwise;
  }

  /** Commits on another node than the one that took the rows. */
  private Outcome loadInTwoPhases(Load load, List<ServerProcess> via) {
    JsonNode reply;
    try {
      reply = send(load, via.get(0), true);
    } catch (UncheckedIOException e) {
      return Outcome.REFUSED;
    }
    if (!succeeded(reply)) {
      return Outcome.REFUSED;
    }
    Outcome otherwise = Outcome.REFUSED;
    for (ServerProcess node : via.subList(1, via.size())) {
      HttpApi http = node.http();
      try {
        String answer =
            http.send(
                    http.request("/api/" + Table.DATABASE + "/_stream_load_2pc")
                        .header("txn_id", reply.path("TxnId").asText())
                        .header("txn_operation", "commit")
                        .PUT(BodyPublishers.noBody()))
                .body();
        history.journal().note(load + ": " + answer);
        return answer.contains("\"Success\"") ? Outcome.ACKNOWLEDGED : otherwise;
      } catch (UncheckedIOException e) {
        otherwise = Outcome.UNKNOWN;
      }
    }
    return otherwise;
  }

  private JsonNode send(Load load, ServerProcess node, boolean twoPhase) {
    String body =
        load.rows().stream()
            .map(row -> row.batch() + "\t" + row.item() + "\t" + row.amount() + "\n")
            .collect(Collectors.joining());
    Map<String, String> options =
        Map.of(
            "label", load.label(), "two_phase_commit", Boolean.toString(twoPhase), "timeout", "20");
    JsonNode reply = node.http().streamLoad(Table.DATABASE, load.table().name(), options, body);
    history.journal().note(load + ": " + reply.path("Status") + " " + reply.path("Message"));
    return reply;
  }

  private static boolean succeeded(JsonNode reply) {
    return reply.path("Status").asText().equals("Success");
  }

  private static String explain(SQLException failure) {
    if (INTERNAL_ERROR.equals(failure.getSQLState())) {
      throw new AssertionError("No fault explains " + failure, failure);
    }
    return failure.getSQLState() + " " + failure.getMessage();
  }
}
