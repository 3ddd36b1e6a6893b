package dev.stele.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.TestEngine;
import java.io.IOException;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class CatalogAccessTest {
  private static final ViewDescriptor VIEW =
      new ViewDescriptor(TableName.internal("test", "V"), "trino", "SELECT 1", "{}");

  @Test
  void viewsSurviveCheckpointsInADatabaseAndInTheRecycleBin() throws IOException {
    try (TestEngine stele = new TestEngine()) {
      stele.execute("CREATE DATABASE binned");
      stele.session().catalog().changeView(null, VIEW);
      stele.session().catalog().changeView(null, VIEW.withName(TableName.internal("binned", "w")));
      stele.execute("DROP DATABASE binned");

      stele.log().checkpoint();
      stele.restart(Clock.systemUTC());

      assertThat(stele.session().catalog().views("TEST", "v")).containsExactly(VIEW);
      stele.execute("RECOVER DATABASE binned AS back");
      assertThat(stele.session().catalog().views("back", null))
          .containsExactly(VIEW.withName(TableName.internal("back", "w")));
    }
  }

  @Test
  void changeOfAViewThatHasChangedIsAConflict() {
    try (TestEngine stele = new TestEngine()) {
      CatalogAccess catalog = stele.session().catalog();
      ViewDescriptor newer = new ViewDescriptor(VIEW.name(), "trino", "SELECT 2", "{}");
      catalog.changeView(null, VIEW);
      catalog.changeView(VIEW, newer);

      assertThatThrownBy(() -> catalog.changeView(VIEW, null))
          .hasMessageContaining("changed or dropped");
      assertThat(catalog.views(null, null)).containsExactly(newer);
    }
  }

  @Test
  void renamedDatabaseKeepsItsRowsAndLabels() {
    try (TestEngine stele = new TestEngine()) {
      stele.execute("CREATE TABLE t (n INT)", "INSERT INTO t WITH LABEL l VALUES (1)");

      stele.session().catalog().renameDatabase("test", "renamed");

      assertThat(stele.failure("INSERT INTO renamed.t WITH LABEL l VALUES (1)").code())
          .isEqualTo(ErrorCode.LABEL_EXISTS);
      assertThat(stele.rows("SELECT * FROM renamed.t")).containsExactly("1");
    }
  }
}
