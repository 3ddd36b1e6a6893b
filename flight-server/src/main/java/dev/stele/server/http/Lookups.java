package dev.stele.server.http;

import dev.stele.api.table.Aggregation;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.Engine;
import dev.stele.engine.metadata.Node;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Answers what Doris's connectors ask around their loads, in the shapes that they expect. */
record Lookups(Engine engine) {
  void loadState(Request request, String database) throws IOException {
    LabelState state = request.login(engine).labelState(database, request.parameter("label"));
    request.reply(200, Envelope.success(state.name()));
  }

  /** Lists the backends that are alive. */
  void backends(Request request) throws IOException {
    List<Map<String, Object>> alive =
        request.login(engine).snapshot().cluster().nodes().stream()
            .filter(node -> node.isBackend() && engine.peers().status(node.id()).alive())
            .map(Lookups::backend)
            .toList();
    request.reply(200, Envelope.success(Map.of("backends", alive)));
  }

  void schema(Request request, TableName name) throws IOException {
    TableDescriptor table = request.login(engine).table(name);
    String keysType =
        switch (table.keyModel()) {
          case DUPLICATE -> "DUP_KEYS";
          case AGGREGATE -> "AGG_KEYS";
          case UNIQUE -> "UNIQUE_KEYS";
        };
    List<Map<String, String>> columns =
        table.visibleColumns().stream().map(Lookups::column).toList();
    request.reply(
        200, Envelope.success(Map.of("status", 200, "keysType", keysType, "properties", columns)));
  }

  /**
   * Any table may be altered while it is loaded. The statement itself says if a change cannot be.
   */
  void lightSchemaChange(Request request, TableName name) throws IOException {
    TableDescriptor _ = request.login(engine).table(name);
    request.reply(200, Envelope.success(""));
  }

  private static Map<String, Object> backend(Node node) {
    return Map.of(
        "ip", node.address().host(), "http_port", node.address().httpPort(), "is_alive", true);
  }

  private static Map<String, String> column(ColumnDescriptor column) {
    DataType type = column.type();
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("name", column.name());
    fields.put("type", type.toString().replaceFirst("(?s)[(<].*", ""));
    fields.put("comment", column.comment());
    fields.put(
        "aggregation_type",
        column.aggregation() == Aggregation.NONE ? "" : column.aggregation().name());
    if (type.kind() == TypeKind.DECIMAL) {
      fields.put("precision", Integer.toString(type.precision()));
      fields.put("scale", Integer.toString(type.scale()));
    }
    return fields;
  }
}
