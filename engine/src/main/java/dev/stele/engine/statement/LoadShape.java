package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.sql.analyze.AnalyzedInsert;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.parse.Hints;
import dev.stele.engine.sql.parse.InsertHead;
import dev.stele.engine.sql.parse.Tokens;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The load that does just what an INSERT does, if that only fills columns with its parameters. */
public record LoadShape(TableName table, List<ResultColumn> columns) {
  /**
   * Empty for any other statement.
   *
   * @param loadZone the zone of a load that names none
   */
  static Optional<LoadShape> of(String sql, StatementScope scope, ZoneId loadZone) {
    Tokens tokens = new Tokens(sql);
    if (!tokens.get(0).is("INSERT") || !Hints.settings(sql).isEmpty()) {
      return Optional.empty();
    }
    int marks = tokens.parameterMarks().size();
    List<Literal> nulls = Collections.nCopies(marks, Literal.nullOf(DataType.STRING));
    if (!isOneRowOfMarks(tokens, marks)
        || !(scope.analyze(sql, nulls) instanceof AnalyzedInsert insert)
        || !insert.table().isInternal()
        || insert.label() != null
        || !Insert.options(insert, scope)
            .equals(LoadOptions.DEFAULT.withColumns(insert.columns()).inZone(loadZone))) {
      return Optional.empty();
    }
    scope.rights().require(Privilege.LOAD, insert.table());
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 0; i < marks; i++) {
      DataType type = insert.source().outputs().get(i).type();
      if (type.isFormatted() || type.kind().isNested() || type.kind() == TypeKind.TIMESTAMPTZ) {
        return Optional.empty();
      }
      // The load checks the length of text, and whether a value may be NULL.
      columns.add(
          new ResultColumn(
              insert.columns().get(i), type.kind().isText() ? DataType.STRING : type, true));
    }
    return Optional.of(new LoadShape(insert.table(), columns));
  }

  private static boolean isOneRowOfMarks(Tokens tokens, int marks) {
    int values = InsertHead.parse(tokens).sourceAt();
    return !tokens.get(values).beginsQuery()
        && tokens.end() == values + 2 + 2 * marks
        && IntStream.range(0, marks)
            .allMatch(
                i ->
                    tokens.parameterMarks().get(i) == values + 2 + 2 * i
                        && tokens.get(values + 1 + 2 * i).is(i == 0 ? "(" : ","));
  }
}
