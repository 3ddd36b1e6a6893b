package dev.stele.engine.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.sql.parse.Script.Statement;
import org.junit.jupiter.api.Test;

class ScriptTest {
  @Test
  void splitsOnlyAtSemicolonsOutsideQuotesAndComments() {
    String script =
        """
        -- first; comment
        SELECT 'a;\\';', "b;", `c;`;;
        /* ; */ SELECT 2 # ;
        ; SELECT 3""";
    assertThat(Script.split(script))
        .containsExactly(
            new Statement("SELECT 'a;\\';', \"b;\", `c;`", 2),
            new Statement("SELECT 2", 3),
            new Statement("SELECT 3", 4));
  }

  @Test
  void readsAFileWithAByteOrderMarkAndWindowsLineEnds() {
    assertThat(Script.split("\uFEFFSELECT 1; -- one\r\nSELECT 2;\r\n"))
        .containsExactly(new Statement("SELECT 1", 1), new Statement("SELECT 2", 2));
  }

  @Test
  void isCompleteOnceTheLastStatementHasEnded() {
    assertThat(Script.isComplete("SELECT 1; -- done")).isTrue();
    assertThat(Script.isComplete("SELECT 1; SELECT 2")).isFalse();
    assertThat(Script.isComplete("SELECT ';")).isFalse();
    assertThat(Script.isComplete("SELECT 1; /* ;")).isFalse();
  }
}
