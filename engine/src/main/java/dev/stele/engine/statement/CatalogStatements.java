package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.text;
import static dev.stele.engine.statement.Listing.texts;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.engine.access.Rights;
import dev.stele.engine.metadata.CatalogDefinition;
import dev.stele.engine.metadata.LakeCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SecretProperties;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.source.external.OpenCatalogs;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.definition.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the statements that define, list and choose catalogs. None connects to one. */
record CatalogStatements(Metadata metadata, OpenCatalogs catalogs) {
  void run(Statement.CatalogChange change, SessionState session) {
    switch (change) {
      case Statement.CreateCatalog create -> {
        String name = Names.checked("catalog", external(create.name()));
        metadata.submit(
            new LakeCommand.CreateCatalog(
                checked(new CatalogDefinition(name, 0, create.properties(), create.comment())),
                create.ifNotExists()));
      }
      case Statement.AlterCatalog alter -> {
        CatalogDefinition old = definition(alter.name());
        Map<String, String> properties = new HashMap<>(old.properties());
        properties.putAll(alter.properties());
        metadata.submit(
            new LakeCommand.RedefineCatalog(
                checked(
                    new CatalogDefinition(
                        old.name(), old.generation(), properties, old.comment()))));
      }
      case Statement.RefreshCatalog(String name) ->
          metadata.submit(new LakeCommand.RedefineCatalog(definition(name)));
      case Statement.DropCatalog(String name, boolean ifExists) -> {
        metadata.submit(new LakeCommand.DropCatalog(external(name), ifExists));
        if (session.catalog().equals(name)) {
          session.enter(TableName.INTERNAL, null);
        }
      }
      case Statement.Switch(String name) -> {
        if (!name.equals(session.catalog())) {
          session.enter(name.equals(TableName.INTERNAL) ? name : definition(name).name(), null);
        }
      }
    }
  }

  static Listing list(
      Snapshot snapshot, Rights rights, Statement.ShowCatalogs show, String current) {
    CatalogDefinition own =
        new CatalogDefinition(
            TableName.INTERNAL, 0, Map.of("type", TableName.INTERNAL), "Stele's own tables");
    return Listing.of(
        List.of(text("CatalogName"), text("Type"), text("IsCurrent"), text("Comment")),
        Stream.concat(Stream.of(own), snapshot.catalogs().values().stream())
            .filter(each -> rights.sees(each.name(), null, null))
            .filter(each -> Inquiries.matches(each.name(), show.pattern()))
            .map(
                each ->
                    texts(
                        each.name(),
                        each.properties().getOrDefault("type", ""),
                        each.name().equals(current) ? "Yes" : "No",
                        each.comment())));
  }

  static Listing describe(Snapshot snapshot, Statement.ShowCatalog show) {
    CatalogDefinition catalog = snapshot.catalog(external(show.name()));
    Stream<Map.Entry<String, String>> properties = catalog.shown().entrySet().stream();
    if (!show.asStatement()) {
      return Listing.of(
          List.of(text("Key"), text("Value")),
          properties.map(each -> texts(each.getKey(), each.getValue())));
    }
    String statement =
        "CREATE CATALOG "
            + Lexer.quoteName(catalog.name())
            + (catalog.comment().isEmpty() ? "" : " COMMENT " + Literal.of(catalog.comment()))
            + properties
                .map(each -> Literal.of(each.getKey()) + " = " + Literal.of(each.getValue()))
                .collect(Collectors.joining(",\n  ", " PROPERTIES (\n  ", "\n)"));
    return Listing.of(
        List.of(text("Catalog"), text("CreateCatalog")),
        Stream.of(texts(catalog.name(), statement)));
  }

  private CatalogDefinition definition(String name) {
    return metadata.snapshot().catalog(external(name));
  }

  private CatalogDefinition checked(CatalogDefinition definition) {
    definition
        .properties()
        .forEach(
            (key, value) -> {
              if (value.contains(SecretProperties.HIDDEN)) {
                throw new SteleException(
                    ErrorCode.INVALID_DEFINITION,
                    "Property '%s' has %s in place of a secret. Give the real value."
                        .formatted(key, SecretProperties.HIDDEN));
              }
            });
    catalogs.lakes().catalog(definition.name(), definition.properties()).close();
    return definition;
  }

  private static String external(String name) {
    if (name.equals(TableName.INTERNAL)) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "The catalog '" + name + "' is built in, and has no definition to show or change");
    }
    return name;
  }
}
