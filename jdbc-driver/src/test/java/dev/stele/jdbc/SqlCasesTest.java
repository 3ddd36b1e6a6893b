package dev.stele.jdbc;

import dev.stele.api.error.SteleException;
import dev.stele.cases.CaseFile;
import dev.stele.cases.SqlClient;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SqlCasesTest extends DatabaseTest {
  @ParameterizedTest
  @MethodSource("dev.stele.cases.CaseFile#all")
  void givesTheRightAnswers(CaseFile file) throws IOException {
    file.play(this::run);
  }

  private SqlClient.Outcome run(String sql) {
    List<String> columns = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    try {
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          columns.add(result.getMetaData().getColumnLabel(i));
        }
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= columns.size(); i++) {
            row.add(Objects.requireNonNullElse(result.getString(i), "NULL"));
          }
          rows.add(row);
        }
      }
      return new SqlClient.Rows(columns, rows);
    } catch (SQLException e) {
      return new SqlClient.Failure(((SteleException) e.getCause()).code().name(), e.getMessage());
    }
  }
}
