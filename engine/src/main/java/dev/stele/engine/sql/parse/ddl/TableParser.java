package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.table.KeyModel;
import dev.stele.engine.sql.parse.ddl.DdlParser.CommentClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DistributionClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ElementContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.EngineClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.KeyClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PartitionClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PropertiesClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TableClausesContext;
import java.util.List;
import java.util.Map;

/** Reads the body of a CREATE TABLE. */
final class TableParser {
  private TableParser() {}

  /** For CREATE TABLE ... AS there are no elements. */
  static TableSyntax table(List<ElementContext> elements, TableClausesContext clauses) {
    // The engine comes first, since it explains whatever else is unsupported.
    Terms.only(clauses, EngineClauseContext.class).ifPresent(TableParser::checkEngine);
    return new TableSyntax(
        elements.stream()
            .filter(element -> element.column() != null)
            .map(element -> ColumnParser.column(element.column()))
            .toList(),
        elements.stream()
            .filter(element -> element.column() == null)
            .map(element -> ColumnParser.index(element.name(), element.indexBody()))
            .toList(),
        Terms.only(clauses, KeyClauseContext.class).map(TableParser::key).orElse(null),
        Terms.only(clauses, PartitionClauseContext.class)
            .map(PartitionParser::partitions)
            .orElse(TableSyntax.Partitions.NONE),
        Terms.only(clauses, DistributionClauseContext.class)
            .map(clause -> Terms.buckets(clause.distribution()))
            .orElse(null),
        Terms.only(clauses, PropertiesClauseContext.class)
            .map(clause -> Terms.properties(clause.properties()))
            .orElse(Map.of()),
        Terms.only(clauses, CommentClauseContext.class)
            .map(clause -> Terms.comment(clause.comment()))
            .orElse(""));
  }

  private static void checkEngine(EngineClauseContext clause) {
    String engine = clause.name().getText();
    if (!engine.equalsIgnoreCase("OLAP")) {
      throw Refusal.unsupported(clause.getStart(), "ENGINE=" + engine, "OLAP");
    }
  }

  private static TableSyntax.Key key(KeyClauseContext clause) {
    return new TableSyntax.Key(
        KeyModel.valueOf(Terms.keyword(clause.model)), Terms.names(clause.names()));
  }
}
