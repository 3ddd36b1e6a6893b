package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.sql.analyze.AnalyzedEdit;
import dev.stele.engine.sql.analyze.AnalyzedInsert;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.analyze.AnalyzedStatement;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Token;
import dev.stele.engine.statement.lookup.BoundLookup;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

  /** A lookup is always run, since it leaves a key with very many rows to the planner. */
  Listing run(
      AnalyzedStatement statement, @Nullable BoundLookup lookup, Function<Plan, Query> planner) {
    List<String> ofLookup = lookup == null ? List.of() : lookup.explain(analyze);
    List<String> lines =
        switch (statement) {
          case AnalyzedQuery _ when !ofLookup.isEmpty() -> ofLookup;
          case AnalyzedQuery query when analyze -> planner.apply(query.plan()).explainAnalyze();
          case AnalyzedQuery query -> planner.apply(query.plan()).explain();
          case AnalyzedInsert insert -> ofWrite(insert.source(), planner);
          case AnalyzedEdit edit -> ofWrite(edit.source(), planner);
        };
    return Listing.ofLines(COLUMN.name(), lines.stream());
  }

  private List<String> ofWrite(Plan source, Function<Plan, Query> planner) {
    if (analyze) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED,
          "EXPLAIN ANALYZE does not run an INSERT, UPDATE or DELETE. Give it a query alone.");
    }
    return planner.apply(source).explain();
  }
}
