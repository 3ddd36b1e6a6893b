package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.engine.sql.parse.TypeNames;
import dev.stele.engine.sql.parse.ddl.DdlParser.AutoPartitionClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ColumnCommentContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ColumnContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CommentClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DefaultValueContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DistributionClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.EngineClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.KeyClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.NullabilityContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.OtherAttributeContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PartitionClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PlainColumnContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PropertiesClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TypeContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/** Reads the body of a CREATE TABLE, and refuses by name what Stele does not have. */
final class TableParser {
  private TableParser() {}

  static TableSyntax table(CreateTableContext create) {
    // The engine and the model come first, since they explain whatever else is unsupported.
    only(create, EngineClauseContext.class).ifPresent(TableParser::checkEngine);
    if (create.external != null) {
      throw Refusal.unsupported(create.external, "CREATE EXTERNAL TABLE");
    }
    List<String> key = only(create, KeyClauseContext.class).map(TableParser::key).orElse(List.of());
    AutoPartitionClauseContext auto = create.getRuleContext(AutoPartitionClauseContext.class, 0);
    if (auto != null) {
      throw Refusal.unsupported(auto.getStart(), "AUTO PARTITION");
    }
    return new TableSyntax(
        create.column().stream().map(TableParser::column).toList(),
        key,
        only(create, PartitionClauseContext.class)
            .map(PartitionParser::partitions)
            .orElse(TableSyntax.Partitions.NONE),
        only(create, DistributionClauseContext.class)
            .map(clause -> Terms.buckets(clause.distribution()))
            .orElse(null),
        only(create, PropertiesClauseContext.class)
            .map(clause -> Terms.properties(clause.properties().propertyList()))
            .orElse(Map.of()),
        only(create, CommentClauseContext.class)
            .map(clause -> clause.comment().STRING().getText())
            .orElse(""));
  }

  private static void checkEngine(EngineClauseContext clause) {
    String engine = clause.name().getText();
    if (!engine.equalsIgnoreCase("OLAP")) {
      throw Refusal.unsupported(clause.getStart(), "ENGINE=" + engine, "OLAP");
    }
  }

  private static List<String> key(KeyClauseContext clause) {
    String model = Terms.keyword(clause.model);
    if (!model.equals("DUPLICATE")) {
      throw Refusal.unsupported(clause.model, model + " KEY", "DUPLICATE KEY");
    }
    return Terms.names(clause.names());
  }

  private static TableSyntax.Column column(ColumnContext definition) {
    if (!(definition instanceof PlainColumnContext column)) {
      throw Refusal.unsupported(definition.getStart(), "INDEX");
    }
    String name = column.name().getText();
    OtherAttributeContext other = column.getRuleContext(OtherAttributeContext.class, 0);
    if (other != null) {
      String words =
          other.children.stream().map(part -> part.getText()).collect(Collectors.joining(" "));
      throw Refusal.unsupported(other.getStart(), "In column '" + name + "', " + words);
    }
    return new TableSyntax.Column(
        name,
        type(column.type(), name),
        only(column, NullabilityContext.class).map(clause -> clause.not == null).orElse(true),
        only(column, DefaultValueContext.class)
            .map(clause -> Terms.value(clause.value()))
            .orElse(null),
        only(column, ColumnCommentContext.class)
            .map(clause -> clause.comment().STRING().getText())
            .orElse(""));
  }

  private static DataType type(TypeContext type, String column) {
    List<Integer> sizes = type.NUMBER().stream().map(Terms::integer).toList();
    try {
      return TypeNames.resolve(Terms.keyword(type.getStart()), sizes);
    } catch (SteleException e) {
      throw new Refusal(e.code(), type.getStart(), "In column '" + column + "', " + e.getMessage());
    }
  }

  /** Clauses come in any order, but each at most once. */
  private static <C extends ParserRuleContext> Optional<C> only(
      ParserRuleContext parent, Class<C> kind) {
    List<C> clauses = parent.getRuleContexts(kind);
    if (clauses.size() > 1) {
      C second = clauses.get(1);
      throw Refusal.invalid(
          second.getStart(),
          "The clause that begins with " + Terms.keyword(second.getStart()) + " is given twice");
    }
    return clauses.stream().findFirst();
  }
}
