package dev.stele.engine.sql.analyze;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.ViewDefinition;
import dev.stele.engine.sql.parse.EditSyntax;
import dev.stele.engine.sql.parse.InsertHead;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.SyntaxTrees;
import dev.stele.engine.sql.parse.Target;
import dev.stele.engine.sql.parse.Token;
import dev.stele.engine.sql.parse.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Turns the text of a query, INSERT, UPDATE or DELETE into a plan. Make one for each statement. */
public final class QueryAnalyzer {
  private final TableLookup tables;
  private final SessionFacts session;
  private final SyntaxTrees trees;

  public QueryAnalyzer(TableLookup tables, SessionFacts session) {
    this(tables, session, SyntaxTrees.NONE);
  }

  public QueryAnalyzer(TableLookup tables, SessionFacts session, SyntaxTrees trees) {
    this.trees = trees;
    this.tables = tables;
    this.session = session;
  }

  /** Whether the statement is one of those, judged by its first token. */
  public static boolean accepts(String sql) {
    Token first = new Lexer(sql).next();
    return first.beginsQuery() || first.is("INSERT") || edits(sql);
  }

  /** Whether the statement is an UPDATE or a DELETE, judged by its first token. */
  public static boolean edits(String sql) {
    Token first = new Lexer(sql).next();
    return first.is("UPDATE") || first.is("DELETE");
  }

  /** The table that an UPDATE or a DELETE changes. Nothing else in the statement is bound. */
  public TableName editedTable(String sql) {
    Tokens tokens = new Tokens(sql);
    Target target = EditSyntax.parse(tokens).target();
    TableBinder binder = new TableBinder(tables, session);
    TableName name = tokens.at(target.tableAt(), () -> binder.find(target.table())).name();
    if (!name.isInternal()) {
      throw tokens.unsupported("UPDATE or DELETE of a table outside Stele", target.tableAt());
    }
    return name;
  }

  /**
   * The label of an INSERT, an UPDATE or a DELETE. Its table need not exist any more.
   *
   * @param otherwise the label of a statement that names none
   */
  public WriteLabel labelOf(String sql, String otherwise) {
    Tokens tokens = new Tokens(sql);
    Target target =
        edits(sql) ? EditSyntax.parse(tokens).target() : InsertHead.parse(tokens).target();
    TableName table = new TableBinder(tables, session).namespace().qualify(target.table());
    return new WriteLabel(table, Objects.requireNonNullElse(target.label(), otherwise));
  }

  /** Analyzes a statement, with one value for each of its {@code ?} marks. */
  public AnalyzedStatement analyze(String sql, List<Literal> parameters) {
    return bind(new Tokens(sql), parameters, new ParameterTypes(0));
  }

  /** Checks a statement whose parameters have no values yet. */
  public StatementShape describe(String sql) {
    Tokens tokens = new Tokens(sql);
    ParameterTypes parameters = new ParameterTypes(tokens.parameterMarks().size());
    AnalyzedStatement statement = bind(tokens, parameters.standIns(), parameters);
    return new StatementShape(
        parameters.types(), statement instanceof AnalyzedQuery query ? query.columns() : List.of());
  }

  /** Checks the query of a view, which may be about to replace another of its name. */
  public AnalyzedView define(TableName view, String sql) {
    return new StatementBinder(new Tokens(sql), List.of(), new ParameterTypes(0), tables, session)
        .view(view);
  }

  /** The columns that a view has now. Fails as a query of it would. */
  public List<ColumnDescriptor> columnsOf(TableName view) {
    List<ColumnDescriptor> columns = new ArrayList<>();
    List<ColumnDescriptor> defined = ViewDefinition.of(tables.view(view).orElseThrow()).columns();
    String name =
        TableBinder.qualifier(view).stream().map(Lexer::quoteName).collect(Collectors.joining("."));
    for (ResultColumn now : describe("SELECT * FROM " + name).columns()) {
      String comment = defined.get(columns.size()).comment();
      columns.add(
          new ColumnDescriptor(
              columns.size(), now.name(), now.type(), now.nullable(), null, comment));
    }
    return columns;
  }

  private AnalyzedStatement bind(Tokens tokens, List<Literal> parameters, ParameterTypes types) {
    return new StatementBinder(tokens, parameters, types, tables, session).bind(trees);
  }
}
