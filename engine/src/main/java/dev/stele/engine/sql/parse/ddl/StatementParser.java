package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.parse.Tokens;
import dev.stele.engine.sql.parse.ddl.DdlParser.AddPartitionContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.AssignmentContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CopyTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateDatabaseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DatabaseNameContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DescribeContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropDatabaseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropPartitionContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.HelpContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.LikeContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.NameContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.SetContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowCreateTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowDatabasesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowPartitionsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowTablesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowTabletsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowVariablesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowWarningsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.StatementContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TableNameContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.UseContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the text of a definition or an administrative statement into its record. */
public final class StatementParser {
  private StatementParser() {}

  /** Every error gives its line and column. */
  public static Statement parse(String sql) {
    Tokens tokens = new Tokens(sql);
    try {
      return statement(SyntaxErrors.parse(tokens));
    } catch (Refusal refusal) {
      throw tokens.error(refusal.code(), refusal.getMessage(), refusal.tokenIndex());
    }
  }

  private static Statement statement(StatementContext statement) {
    return switch (statement) {
      case CreateDatabaseContext create ->
          new Statement.CreateDatabase(
              database(create.databaseName()),
              create.ifNotExists() != null,
              create.properties() == null
                  ? Map.of()
                  : Terms.properties(create.properties().propertyList()));
      case CreateTableContext create ->
          new Statement.CreateTable(
              table(create.tableName()), create.ifNotExists() != null, TableParser.table(create));
      case CopyTableContext copy ->
          throw Refusal.unsupported(copy.how, "CREATE TABLE ... " + Terms.keyword(copy.how));
      case DropDatabaseContext drop ->
          new Statement.DropDatabase(database(drop.databaseName()), drop.ifExists() != null);
      case DropTableContext drop ->
          new Statement.DropTable(table(drop.tableName()), drop.ifExists() != null);
      case AddPartitionContext add ->
          new Statement.AddPartition(
              table(add.tableName()),
              add.ifNotExists() != null,
              PartitionParser.single(add.partition()));
      case DropPartitionContext drop ->
          new Statement.DropPartition(
              table(drop.tableName()), drop.name().getText(), drop.ifExists() != null);
      case UseContext use -> new Statement.Use(database(use.databaseName()));
      case SetContext set ->
          new Statement.SetVariables(
              set.assignment().stream().map(StatementParser::assignment).toList());
      default -> inquiry(statement);
    };
  }

  private static Statement.Inquiry inquiry(StatementContext statement) {
    return switch (statement) {
      case ShowDatabasesContext show -> new Statement.ShowDatabases(pattern(show.like()));
      case ShowTablesContext show ->
          new Statement.ShowTables(
              show.databaseName() == null ? null : database(show.databaseName()),
              pattern(show.like()));
      case ShowCreateTableContext show -> new Statement.ShowCreateTable(table(show.tableName()));
      case ShowPartitionsContext show -> new Statement.ShowPartitions(table(show.tableName()));
      case ShowTabletsContext show ->
          new Statement.ShowTablets(table(show.tableName()), Terms.names(show.names()));
      case DescribeContext describe -> new Statement.Describe(table(describe.tableName()));
      case ShowVariablesContext show -> new Statement.ShowVariables(pattern(show.like()));
      case ShowWarningsContext _ -> new Statement.ShowWarnings();
      case HelpContext help ->
          new Statement.Help(
              help.STRING() != null
                  ? help.STRING().getText()
                  : String.join(" ", Terms.names(help.name())));
      default -> throw new IllegalStateException("No record for " + statement.getClass());
    };
  }

  private static Map.Entry<String, String> assignment(AssignmentContext assignment) {
    String name =
        assignment.VARIABLE() == null
            ? assignment.setting.getText()
            : assignment.VARIABLE().getText().replaceFirst("(?i)^(session|local)\\.", "");
    if (name.toLowerCase(Locale.ROOT).startsWith("global.")
        || (assignment.scope != null && Terms.keyword(assignment.scope).equals("GLOBAL"))) {
      throw Refusal.unsupported(assignment.getStart(), "SET GLOBAL");
    }
    return Map.entry(name, assignment.getStop().getText());
  }

  private static @Nullable String pattern(@Nullable LikeContext like) {
    return like == null ? null : like.STRING().getText();
  }

  private static String database(DatabaseNameContext name) {
    return withoutCatalog(name.name(), 1).getFirst();
  }

  private static Statement.Name table(TableNameContext name) {
    List<String> parts = withoutCatalog(name.name(), 2);
    return new Statement.Name(parts.size() == 2 ? parts.getFirst() : null, parts.getLast());
  }

  private static List<String> withoutCatalog(List<NameContext> name, int parts) {
    List<String> texts = Terms.names(name);
    if (texts.size() <= parts) {
      return texts;
    }
    Snapshot.requireInternal(texts.getFirst());
    return texts.subList(1, texts.size());
  }
}
