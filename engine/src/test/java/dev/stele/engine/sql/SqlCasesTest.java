package dev.stele.engine.sql;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.cases.CaseFile;
import dev.stele.cases.SqlClient;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.exec.exchange.Distributed;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.Result;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SqlCasesTest {
  @ParameterizedTest
  @MethodSource("dev.stele.cases.CaseFile#all")
  void givesTheRightAnswers(CaseFile file) throws IOException {
    try (TestEngine engine = new TestEngine()) {
      file.play(sql -> run(engine.session(), sql));
    }
  }

  @ParameterizedTest
  @MethodSource("dev.stele.cases.CaseFile#all")
  void givesThemOnThreeNodes(CaseFile file) throws IOException {
    try (TestCluster cluster = Distributed.cluster()) {
      file.play(sql -> run(cluster.node(2).session(), sql));
      Distributed.awaitNothingLeft(cluster);
    }
  }

  private static SqlClient.Outcome run(Session session, String sql) {
    try {
      if (!(session.execute(sql) instanceof Result.Rows rows)) {
        return new SqlClient.Rows(List.of(), List.of());
      }
      return new SqlClient.Rows(
          rows.columns().stream().map(ResultColumn::name).toList(),
          TestEngine.values(rows).stream()
              .map(row -> row.stream().map(Literal::text).toList())
              .toList());
    } catch (SteleException failure) {
      return new SqlClient.Failure(failure.code().name(), failure.getMessage());
    }
  }
}
