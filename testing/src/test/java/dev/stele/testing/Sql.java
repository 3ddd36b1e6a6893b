package dev.stele.testing;

import dev.stele.api.expression.Literal;
import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.client.arrow.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs statements on a server, each in a session of its own, so that restarts do not matter. */
record Sql(ServerProcess server) {
  SteleClient connect() {
    return SteleClient.connect(server.address(), "root", "");
  }

  void execute(String... statements) {
    try (SteleClient client = connect()) {
      for (String statement : statements) {
        client.execute(statement);
      }
    }
  }

  /** Each row as its values with | between them. */
  List<String> rows(String query) {
    List<String> lines = new ArrayList<>();
    try (SteleClient client = connect();
        Rows rows = client.query(query)) {
      for (RowBatch batch; (batch = rows.next()) != null; ) {
        for (int row = 0; row < batch.rowCount(); row++) {
          lines.add(batch.row(row).stream().map(Literal::text).collect(Collectors.joining("|")));
        }
      }
    }
    return lines;
  }
}
