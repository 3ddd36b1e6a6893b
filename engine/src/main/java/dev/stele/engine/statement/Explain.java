package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.sql.analyze.AnalyzedInsert;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.analyze.AnalyzedStatement;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Token;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The EXPLAIN or EXPLAIN ANALYZE at the start of a statement.
 *
 * @param end the offset after it
 */
record Explain(boolean analyze, int end) {
  static final ResultColumn COLUMN = Listing.text("Explain String");

  static Optional<Explain> of(String sql) {
    Lexer lexer = new Lexer(sql);
    Token first = lexer.next();
    if (!first.is("EXPLAIN")) {
      return Optional.empty();
    }
    Token second = lexer.next();
    boolean analyze = second.is("ANALYZE");
    return Optional.of(new Explain(analyze, analyze ? second.end() : first.end()));
  }

  /** The statement with this prefix blanked out, so that lines and columns stay as they were. */
  String subject(String sql) {
    return Lexer.blankBefore(sql, end);
  }

  Listing run(AnalyzedStatement statement, Function<Plan, Query> planner) {
    List<String> lines =
        switch (statement) {
          case AnalyzedQuery query when analyze -> planner.apply(query.plan()).explainAnalyze();
          case AnalyzedQuery query -> planner.apply(query.plan()).explain();
          case AnalyzedInsert _ when analyze ->
              throw new SteleException(
                  ErrorCode.NOT_SUPPORTED,
                  "EXPLAIN ANALYZE does not run an INSERT. Give it the INSERT's query alone.");
          case AnalyzedInsert insert -> planner.apply(insert.source()).explain();
        };
    return Listing.ofLines(COLUMN.name(), lines.stream());
  }
}
