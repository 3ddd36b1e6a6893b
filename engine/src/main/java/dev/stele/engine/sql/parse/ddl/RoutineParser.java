package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.sql.parse.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the statements about routine load jobs. */
final class RoutineParser {
  private RoutineParser() {}

  static Statement statement(DdlParser.RoutineStatementContext statement, Tokens tokens) {
    return statement instanceof DdlParser.ShowJobsContext show
        ? new Statement.ShowJobs(
            show.tableName() == null ? null : StatementParser.table(show.tableName()),
            Terms.pattern(show.like()),
            show.all != null)
        : new Statement.Routine(change(statement, tokens));
  }

  private static RoutineStatement change(
      DdlParser.RoutineStatementContext statement, Tokens tokens) {
    return switch (statement) {
      case DdlParser.CreateJobContext create -> create(create, tokens);
      case DdlParser.AlterJobContext alter ->
          new RoutineStatement.Alter(
              StatementParser.table(alter.tableName()),
              clauses(alter.loadClause(), tokens),
              Terms.properties(alter.properties()),
              source(alter.jobSource()));
      case DdlParser.ControlJobContext control ->
          new RoutineStatement.Control(
              RoutineStatement.Order.valueOf(Terms.keyword(control.getStart())),
              control.tableName() == null ? null : StatementParser.table(control.tableName()));
      default -> throw new IllegalStateException("No record for " + statement.getClass());
    };
  }

  private static RoutineStatement create(DdlParser.CreateJobContext create, Tokens tokens) {
    if (create.table == null) {
      throw Refusal.unsupported(
          create.job.getStart(),
          "A routine load into several tables",
          "ON table, and a job for each");
    }
    Map<String, String> clauses = clauses(create.loadClause(), tokens);
    if (create.merge != null) {
      clauses.put("merge_type", Terms.keyword(create.merge));
    }
    return new RoutineStatement.Create(
        StatementParser.table(create.job),
        create.table.getText(),
        clauses,
        Terms.properties(create.properties()),
        source(create.jobSource()),
        Terms.comment(create.comment()));
  }

  private static Map<String, String> source(DdlParser.@Nullable JobSourceContext source) {
    if (source != null && !source.name().getText().equalsIgnoreCase("KAFKA")) {
      throw Refusal.unsupported(source.getStop(), "FROM " + source.name().getText(), "FROM KAFKA");
    }
    return Terms.properties(source == null ? null : source.propertyList());
  }

  /** Each under the name of the Stream Load header that does the same. */
  private static Map<String, String> clauses(
      List<DdlParser.LoadClauseContext> written, Tokens tokens) {
    Map<String, String> clauses = new HashMap<>();
    for (DdlParser.LoadClauseContext clause : written) {
      Map.Entry<String, String> option = option(clause, tokens);
      if (clauses.put(option.getKey(), option.getValue()) != null) {
        throw Refusal.invalid(clause.getStart(), "The clause is given twice");
      }
    }
    return clauses;
  }

  private static Map.Entry<String, String> option(
      DdlParser.LoadClauseContext clause, Tokens tokens) {
    int first = clause.getStart().getTokenIndex();
    int last = clause.getStop().getTokenIndex();
    return switch (clause) {
      case DdlParser.SeparatorClauseContext separator ->
          Map.entry("column_separator", separator(tokens, separator.STRING().getSymbol()));
      case DdlParser.ColumnsClauseContext _ -> Map.entry("columns", tokens.text(first + 2, last));
      case DdlParser.PrecedingClauseContext _ ->
          Map.entry("preceding_filter", tokens.text(first + 2, last + 1));
      case DdlParser.WhereClauseContext _ -> Map.entry("where", tokens.text(first + 1, last + 1));
      case DdlParser.DeleteClauseContext _ -> Map.entry("delete", tokens.text(first + 2, last + 1));
      case DdlParser.SequenceClauseContext _ ->
          Map.entry("function_column.sequence_col", tokens.text(last, last + 1));
      case DdlParser.PartitionsClauseContext named ->
          Map.entry("partitions", String.join(",", Terms.partitions(named.partitionNames())));
      default -> throw new IllegalStateException("No option for " + clause.getClass());
    };
  }

  /** A string drops the backslash of {@code '\x01'}, which here means the byte. */
  private static String separator(Tokens tokens, Token string) {
    String written = tokens.text(string.getTokenIndex(), string.getTokenIndex() + 1);
    return written.matches(".(\\\\[xX]\\p{XDigit}+)+.")
        ? written.substring(1, written.length() - 1)
        : string.getText();
  }
}
