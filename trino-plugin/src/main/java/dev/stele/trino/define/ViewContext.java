package dev.stele.trino.define;

import dev.stele.api.Json;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.trino.table.SteleErrors;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.type.TypeId;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All of a Trino view but its SQL, as Stele stores it in JSON. */
record ViewContext(
    int version,
    @Nullable String catalog,
    @Nullable String schema,
    List<Output> columns,
    @Nullable String comment,
    @Nullable String owner,
    boolean runAsInvoker,
    List<PathElement> path) {
  private static final int VERSION = 1;

  record Output(String name, String type, @Nullable String comment) {}

  record PathElement(String catalog, String schema) {}

  static ViewContext of(ConnectorViewDefinition view) {
    return new ViewContext(
        VERSION,
        view.getCatalog().orElse(null),
        view.getSchema().orElse(null),
        view.getColumns().stream()
            .map(
                each ->
                    new Output(
                        each.getName(), each.getType().getId(), each.getComment().orElse(null)))
            .toList(),
        view.getComment().orElse(null),
        view.getOwner().orElse(null),
        view.isRunAsInvoker(),
        view.getPath().stream()
            .map(each -> new PathElement(each.getCatalogName(), each.getSchemaName()))
            .toList());
  }

  static ViewContext of(ViewDescriptor view) {
    ViewContext context =
        SteleErrors.call(
            () -> Json.read(view.context().getBytes(StandardCharsets.UTF_8), ViewContext.class));
    if (context.version != VERSION) {
      throw new TrinoException(
          StandardErrorCode.INVALID_VIEW,
          "View %s has format version %d, and this connector reads version %d"
              .formatted(view.name(), context.version, VERSION));
    }
    return context;
  }

  String json() {
    return new String(Json.write(this), StandardCharsets.UTF_8);
  }

  ConnectorViewDefinition definition(String sql) {
    return new ConnectorViewDefinition(
        sql,
        Optional.ofNullable(catalog),
        Optional.ofNullable(schema),
        columns.stream()
            .map(
                each ->
                    new ConnectorViewDefinition.ViewColumn(
                        each.name, TypeId.of(each.type), Optional.ofNullable(each.comment)))
            .toList(),
        Optional.ofNullable(comment),
        Optional.ofNullable(owner),
        runAsInvoker,
        path.stream().map(each -> new CatalogSchemaName(each.catalog, each.schema)).toList());
  }

  ViewContext withComment(@Nullable String newComment) {
    return new ViewContext(
        version, catalog, schema, columns, newComment, owner, runAsInvoker, path);
  }

  ViewContext withComment(String column, @Nullable String newComment) {
    List<Output> changed =
        columns.stream()
            .map(
                each ->
                    each.name.equalsIgnoreCase(column)
                        ? new Output(each.name, each.type, newComment)
                        : each)
            .toList();
    return new ViewContext(version, catalog, schema, changed, comment, owner, runAsInvoker, path);
  }
}
