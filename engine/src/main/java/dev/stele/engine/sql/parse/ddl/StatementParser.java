package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.RecycleBin;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Tokens;
import dev.stele.engine.sql.parse.ddl.DdlParser.AlterTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.BuildIndexContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CatalogContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ClusterContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CompactContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateDatabaseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateIndexContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateMaterializedContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateTableAsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.CreateTableLikeContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DatabaseNameContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DescribeContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropDatabaseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropIndexContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropMaterializedContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.DropTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.EraseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.HelpContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.JobContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.NameContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.RecoverDatabaseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.RecoverPartitionContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.RecoverTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.RecoveryContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.SetContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowCreateMaterializedContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowCreateTableContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowDataContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowDatabasesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowDynamicTablesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowIndexesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowMaterializedContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowPartitionsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowRecycleBinContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowReplicasContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowTablesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowTabletsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowTransactionsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowVariablesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ShowWarningsContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.StatementContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TableNameContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TruncateContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.UseContext;
import java.util.List;

/** Turns the text of a definition or an administrative statement into its record. */
public final class StatementParser {
  private StatementParser() {}

  /** A statement that must be about Stele's own tables, if it is about any. */
  public static Statement parse(String sql) {
    Addressed addressed = parse(sql, TableName.INTERNAL);
    Snapshot.requireInternal(addressed.catalog());
    return addressed.statement();
  }

  /** Every error gives its line and column. */
  public static Addressed parse(String sql, String currentCatalog) {
    Tokens tokens = new Tokens(sql);
    try {
      StatementContext statement = SyntaxErrors.parse(tokens);
      String catalog = CatalogParser.catalogOf(statement, currentCatalog);
      Statement parsed = statement(statement, sql, tokens, !catalog.equals(TableName.INTERNAL));
      DdlParser.WhereContext where = statement.getRuleContext(DdlParser.WhereContext.class, 0);
      if (where != null) {
        String condition = tokens.text(where.getStart().getTokenIndex() + 1, tokens.end());
        parsed = new Statement.Filtered((Statement.Inquiry) parsed, condition);
      }
      return new Addressed(catalog, parsed);
    } catch (Refusal refusal) {
      throw tokens.error(refusal.code(), refusal.getMessage(), refusal.tokenIndex());
    }
  }

  private static Statement statement(
      StatementContext statement, String sql, Tokens tokens, boolean external) {
    return switch (statement) {
      case CreateDatabaseContext create ->
          new Statement.CreateDatabase(
              database(create.databaseName()),
              create.ifNotExists() != null,
              Terms.properties(create.properties()));
      case CreateTableContext create -> {
        TableSyntax table = TableParser.table(create.element(), create.tableClauses(), external);
        if (create.external != null) {
          throw Refusal.unsupported(create.external, "CREATE EXTERNAL TABLE");
        }
        yield new Statement.CreateTable(
            table(create.tableName()), create.ifNotExists() != null, table);
      }
      case CreateTableLikeContext create ->
          new Statement.CreateTableLike(
              table(create.tableName(0)), create.ifNotExists() != null, table(create.source));
      case CreateTableAsContext create ->
          new Statement.CreateTableAs(
              table(create.tableName()),
              create.ifNotExists() != null,
              Terms.names(create.names()),
              TableParser.table(List.of(), create.tableClauses(), external),
              query(sql, tokens, create.as.getTokenIndex() + 1));
      case DdlParser.CreateViewContext create -> ViewParser.create(create, sql, tokens);
      case DdlParser.AlterViewContext alter -> ViewParser.alter(alter, sql, tokens);
      case DdlParser.DropViewContext drop ->
          new Statement.DropView(table(drop.tableName()), drop.ifExists() != null);
      case CreateMaterializedContext create ->
          new Statement.CreateMaterializedView(
              create.name().getText(),
              create.ifNotExists() != null,
              query(sql, tokens, create.as.getTokenIndex() + 1));
      case DropDatabaseContext drop ->
          new Statement.DropDatabase(
              database(drop.databaseName()), drop.ifExists() != null, drop.force != null);
      case DropTableContext drop ->
          new Statement.DropTable(
              table(drop.tableName()), drop.ifExists() != null, drop.force != null);
      case AlterTableContext alter ->
          AlterParser.statement(table(alter.tableName()), alter.tableAction());
      case TruncateContext truncate ->
          new Statement.Truncate(
              table(truncate.tableName()), Terms.partitions(truncate.partitionNames()));
      case UseContext use -> new Statement.Use(database(use.databaseName()));
      case SetContext set -> SetParser.statement(set.assignment());
      case DdlParser.SetTransactionContext set -> SetParser.traits(set.trait());
      case DdlParser.TransactionStepContext step ->
          Statement.TransactionStep.valueOf(
              Terms.keyword(step.getStart()).replace("START", "BEGIN"));
      case ClusterContext cluster -> ClusterParser.statement(cluster.clusterStatement());
      case CatalogContext catalog -> CatalogParser.statement(catalog.catalogStatement());
      case DdlParser.RoutineContext routine ->
          RoutineParser.statement(routine.routineStatement(), tokens);
      case DdlParser.AccountContext account -> AccountParser.statement(account.accountStatement());
      default -> upkeep(statement);
    };
  }

  private static Statement upkeep(StatementContext statement) {
    return switch (statement) {
      case CreateIndexContext create -> {
        TableSyntax.Index index = ColumnParser.index(create.name(), create.indexBody());
        yield new Statement.AlterTable(
            table(create.tableName()),
            List.of(new Alteration.AddIndex(index, create.ifNotExists() != null)));
      }
      case DropIndexContext drop ->
          new Statement.AlterTable(
              table(drop.tableName()),
              List.of(new Alteration.DropIndex(drop.name().getText(), drop.ifExists() != null)));
      case DropMaterializedContext drop ->
          new Statement.AlterTable(
              table(drop.tableName()),
              List.of(
                  new Alteration.DropMaterializedView(
                      drop.name().getText(), drop.ifExists() != null)));
      case BuildIndexContext build ->
          new Statement.BuildIndex(
              table(build.tableName()),
              build.name().getText(),
              Terms.partitions(build.partitionNames()));
      case CompactContext compact ->
          new Statement.Compact(
              table(compact.tableName()), Terms.partitions(compact.partitionNames()));
      case DdlParser.AnalyzeTableContext analyze ->
          new Statement.AnalyzeTable(table(analyze.tableName()), Terms.names(analyze.names()));
      case DdlParser.AnalyzeDatabaseContext analyze ->
          new Statement.AnalyzeDatabase(database(analyze.databaseName()));
      case DdlParser.DropStatsContext drop -> new Statement.DropStatistics(table(drop.tableName()));
      case JobContext job ->
          throw new Refusal(
              ErrorCode.NOT_SUPPORTED,
              job.getStart(),
              "There are no jobs to show or cancel:"
                  + " ALTER TABLE and BUILD INDEX have finished when they return");
      case RecoverDatabaseContext recover ->
          new Statement.RecoverDatabase(
              wanted(database(recover.databaseName()), recover.recovery()));
      case RecoverTableContext recover -> {
        Statement.Name name = table(recover.tableName());
        yield new Statement.RecoverTable(name.database(), wanted(name.table(), recover.recovery()));
      }
      case RecoverPartitionContext recover ->
          new Statement.RecoverPartition(
              table(recover.tableName()), wanted(recover.name().getText(), recover.recovery()));
      case DdlParser.BackupContext backup ->
          new Statement.Backup(
              Statement.Backup.Verb.valueOf(Terms.keyword(backup.getStart())),
              table(backup.tableName()),
              backup.STRING().getText(),
              Terms.names(backup.names()),
              Terms.properties(backup.properties()));
      case EraseContext erase -> new Statement.Erase(erasedKind(erase), Terms.id(erase.NUMBER()));
      default -> inquiry(statement);
    };
  }

  private static Statement.Inquiry inquiry(StatementContext statement) {
    return switch (statement) {
      case ShowDatabasesContext show -> new Statement.ShowDatabases(Terms.pattern(show.like()));
      case ShowTablesContext show ->
          new Statement.ShowTables(
              show.databaseName() == null ? null : database(show.databaseName()),
              Terms.pattern(show.like()),
              show.full != null,
              show.views != null);
      case ShowCreateTableContext show ->
          new Statement.ShowCreateTable(table(show.tableName()), show.view != null);
      case ShowCreateMaterializedContext show ->
          new Statement.ShowCreateMaterializedView(table(show.tableName()), show.name().getText());
      case ShowMaterializedContext show ->
          new Statement.ShowMaterializedViews(
              show.databaseName() == null ? null : database(show.databaseName()),
              show.STRING() == null ? null : show.STRING().getText());
      case ShowPartitionsContext show -> new Statement.ShowPartitions(table(show.tableName()));
      case ShowTabletsContext show ->
          new Statement.ShowTablets(
              table(show.tableName()), Terms.partitions(show.partitionNames()));
      case ShowReplicasContext show -> {
        List<String> partitions = Terms.partitions(show.partitionNames());
        yield show.spread == null
            ? new Statement.ShowTablets(table(show.tableName()), partitions)
            : new Statement.ShowDistribution(table(show.tableName()), partitions);
      }
      case DescribeContext describe ->
          new Statement.Describe(table(describe.tableName()), describe.all != null);
      case DdlParser.ShowTableStatsContext show ->
          new Statement.ShowTableStatistics(table(show.tableName()));
      case DdlParser.ShowColumnStatsContext show ->
          new Statement.ShowColumnStatistics(table(show.tableName()), Terms.names(show.names()));
      case ShowIndexesContext show -> new Statement.ShowIndexes(table(show.tableName()));
      case ShowDataContext show ->
          new Statement.ShowData(show.tableName() == null ? null : table(show.tableName()));
      case ShowDynamicTablesContext show ->
          new Statement.ShowDynamicTables(
              show.databaseName() == null ? null : database(show.databaseName()));
      case ShowTransactionsContext show ->
          new Statement.ShowTransactions(
              show.databaseName() == null ? null : database(show.databaseName()));
      case ShowRecycleBinContext show ->
          new Statement.ShowRecycleBin(
              show.STRING() == null ? null : show.STRING().getText(), Terms.pattern(show.like()));
      case ShowVariablesContext show ->
          new Statement.ShowVariables(show.global != null, Terms.pattern(show.like()));
      case ShowWarningsContext _ -> new Statement.ShowWarnings();
      case HelpContext help ->
          new Statement.Help(
              help.STRING() != null
                  ? help.STRING().getText()
                  : String.join(" ", Terms.names(help.name())));
      default -> throw new IllegalStateException("No record for " + statement.getClass());
    };
  }

  static String query(String sql, Tokens tokens, int index) {
    if (!tokens.get(index).beginsQuery()) {
      throw tokens.expected("a query", index);
    }
    return Lexer.blankBefore(sql, tokens.get(index).start());
  }

  private static CatalogCommand.Wanted wanted(String name, RecoveryContext clause) {
    return new CatalogCommand.Wanted(
        name,
        clause.NUMBER() == null ? null : Terms.id(clause.NUMBER()),
        clause.name() == null ? name : clause.name().getText());
  }

  private static RecycleBin.Kind erasedKind(EraseContext erase) {
    return switch (Terms.keyword(erase.STRING().getSymbol())) {
      case "DBID" -> RecycleBin.Kind.DATABASE;
      case "TABLEID" -> RecycleBin.Kind.TABLE;
      case "PARTITIONID" -> RecycleBin.Kind.PARTITION;
      default ->
          throw Refusal.invalid(
              erase.STRING().getSymbol(), "Expected 'DbId', 'TableId' or 'PartitionId'");
    };
  }

  private static String database(DatabaseNameContext name) {
    return withoutCatalog(name.name(), 1).getFirst();
  }

  static Statement.Name table(TableNameContext name) {
    List<String> parts = withoutCatalog(name.name(), 2);
    return new Statement.Name(parts.size() == 2 ? parts.getFirst() : null, parts.getLast());
  }

  private static List<String> withoutCatalog(List<NameContext> name, int parts) {
    List<String> texts = Terms.names(name);
    return texts.size() <= parts ? texts : texts.subList(1, texts.size());
  }
}
