package dev.stele.engine.sql.analyze;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.TestEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A statement with a word lost, added or changed is either valid or refused with its place. */
class MistypedStatementTest {
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT DISTINCT a . * , k + 1 AS x FROM t a LEFT JOIN t b USING ( k ) WHERE a . s LIKE 'a' ESCAPE '!' ORDER BY 1 DESC NULLS FIRST LIMIT 1 , 2",
          "WITH w ( k ) AS ( SELECT k FROM t ) SELECT count ( * ) FILTER ( WHERE k DIV 2 IN ( 1 , - 2 ) ) FROM w GROUP BY k HAVING sum ( k ) > ? UNION ALL SELECT NULL",
          "SELECT CASE k WHEN 1 THEN CAST ( s AS DECIMAL ( 9 , 2 ) ) ELSE EXTRACT ( YEAR FROM d + INTERVAL 1 DAY ) END , TRIM ( LEADING 'x' FROM s ) FROM t",
          "SELECT ( SELECT max ( k ) FROM t WHERE s = o . s ) FROM t o WHERE ( k , s ) NOT IN ( SELECT k , s FROM t ) OR k > ALL ( SELECT 1 ) AND EXISTS ( SELECT * FROM t )",
          "SELECT TIMESTAMPDIFF ( DAY , d , now ( ) ) , k IS NOT NULL , k BETWEEN 1 AND 2 , @@enable_pruning FROM t NATURAL JOIN ( SELECT 1 k ) x , ( SELECT 2 WHERE true ) c LEFT SEMI JOIN t e ON true",
          "INSERT INTO t WITH LABEL l ( k , s , d ) VALUES ( - 1 , DEFAULT , DATE '2024-01-01' ) , ( abs ( 2 ) , ? , NULL )");

  @Test
  void neverFailsInternally() {
    Random random = new Random(1);
    List<String> words = List.of(String.join(" ", STATEMENTS).split(" "));
    List<String> faults = new ArrayList<>();
    try (TestEngine engine = new TestEngine()) {
      engine.execute("CREATE TABLE t (k INT, s STRING, d DATE)");
      STATEMENTS.forEach(engine.session()::describe);
      for (int round = 0; round < Integer.getInteger("stele.rounds", 1500); round++) {
        List<String> parts =
            new ArrayList<>(List.of(STATEMENTS.get(round % STATEMENTS.size()).split(" ")));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
          int at = 1 + random.nextInt(parts.size() - 1);
          String word = words.get(random.nextInt(words.size()));
          switch (random.nextInt(7)) {
            case 0, 1 -> parts.remove(at);
            case 2, 3 -> parts.add(at, word);
            case 4, 5 -> parts.set(at, word);
            default -> parts.subList(at + 1, parts.size()).clear();
          }
        }
        String sql = String.join(" ", parts);
        try {
          engine.session().describe(sql);
        } catch (RuntimeException failure) {
          SteleException error = SteleException.from(failure);
          if (error.code() == ErrorCode.INTERNAL_ERROR
              || !error.getMessage().matches(".* \\(line 1, column [0-9]+\\)")) {
            faults.add(sql + " -> " + error.getMessage());
          }
        }
      }
    }
    assertThat(faults).isEmpty();
  }
}
