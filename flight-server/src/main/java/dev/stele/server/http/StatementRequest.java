package dev.stele.server.http;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one statement that has a small result, as Flink's sink does to follow a changing schema. */
record StatementRequest(Request request, Session session) {
  private static final int MAX_REQUEST_BYTES = 1 << 20;
  private static final int MAX_RESULT_CHARACTERS = 4 << 20;

  private record Body(@Nullable String stmt) {}

  void run(String catalog, String database) throws IOException {
    String sql = statement();
    Envelope reply;
    try {
      if (!catalog.equals("default_cluster")) {
        Snapshot.requireInternal(catalog);
      }
      if (TableName.isInformationSchema(database)) {
        // It is always there, and asking would need a leader, which SHOW FRONTENDS does not.
        session.restore(TableName.INFORMATION_SCHEMA, Map.of());
      } else {
        session.use(database);
      }
      try (Result result = session.execute(sql)) {
        reply =
            Envelope.success(
                result instanceof Result.Rows rows
                    ? resultSet(rows)
                    : Map.of("type", "exec_status", "status", Map.of()));
      }
    } catch (SteleException e) {
      // As in Doris, whose clients read the message only if the status is 200.
      reply = Envelope.failure(e.getMessage());
    }
    request.reply(200, reply);
  }

  private String statement() throws IOException {
    // A page on another site can make a browser post a form with saved credentials, but not JSON.
    if (!request.header("Content-Type").orElse("").matches("(?i)application/json\\s*(;.*)?")) {
      throw invalid("Send the statement with Content-Type: application/json.");
    }
    byte[] json = request.body().readNBytes(MAX_REQUEST_BYTES + 1);
    if (json.length > MAX_REQUEST_BYTES) {
      throw invalid("A statement sent by HTTP may have 1 MB.");
    }
    String sql;
    try {
      sql = Json.read(json, Body.class).stmt();
    } catch (SteleException _) {
      sql = null;
    }
    if (sql == null) {
      throw invalid("Expected a body such as {\"stmt\": \"SHOW TABLES\"}.");
    }
    return sql;
  }

  private static Map<String, Object> resultSet(Result.Rows rows) {
    List<ResultColumn> columns = rows.columns();
    List<List<@Nullable String>> data = new ArrayList<>();
    List<DataType> types = columns.stream().map(ResultColumn::type).toList();
    long characters = 0;
    try (BatchStream batches = rows.open()) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          List<@Nullable String> values = new ArrayList<>();
          for (Literal value : batch.literals(row, types)) {
            String text = value.isNull() ? null : value.text();
            characters += "null,".length() + (text == null ? 0 : text.length());
            values.add(text);
          }
          if (characters > MAX_RESULT_CHARACTERS) {
            throw new SteleException(
                ErrorCode.LIMIT_EXCEEDED,
                "A result sent by HTTP may have 4 MB. Use JDBC or Flight.");
          }
          data.add(values);
        }
      }
    }
    List<Map<String, String>> meta =
        columns.stream()
            .map(column -> Map.of("name", column.name(), "type", column.type().toString()))
            .toList();
    return Map.of("type", "result_set", "meta", meta, "data", data);
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
