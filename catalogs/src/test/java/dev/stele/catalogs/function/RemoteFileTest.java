package dev.stele.catalogs.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.catalogs.storage.Storage;
import dev.stele.catalogs.storage.StorageContract;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** What every remote file system must do. */
abstract class RemoteFileTest extends FileTest {
  String remote;

  /** The location under which tests may write. */
  abstract String root();

  /** The properties that reach it, each after a comma. */
  abstract String properties();

  @BeforeEach
  void chooseFolder(TestInfo test) {
    remote = root() + "/" + test.getTestMethod().orElseThrow().getName();
  }

  String call(String name, String properties) {
    String function = root().substring(0, root().indexOf(':'));
    return "%s('uri' = '%s/%s'%s)".formatted(function, remote, name, properties);
  }

  String export(String query, String name) {
    return "%s INTO OUTFILE '%s/%s' PROPERTIES (%s)"
        .formatted(query, remote, name, properties().substring(1));
  }

  @Test
  void writesListsAndReadsFilesOfManyBlocks() throws SQLException {
    String rows = "SELECT i AS id, sha256(i::VARCHAR) AS s FROM range(300000) AS t(i)";
    copy(rows, "t.parquet", "FORMAT parquet");
    String sums = "SELECT count(*), sum(id), max(s) FROM ";
    for (String format : List.of("parquet", "csv")) {
      String source = "SELECT * FROM " + local("t.parquet");
      stele.execute(export(source + " WHERE id > 9", "a b/1." + format));
      stele.execute(export(source + " WHERE id <= 9", "c/2." + format));
      assertThat(stele.rows(sums + call("*/*." + format, properties())))
          .isEqualTo(duck(sums + "(" + rows + ")"));
    }
  }

  @Test
  void aFileAppearsWholeOrNotAtAll() {
    StorageContract.aFileAppearsWholeOrNotAtAll(reach(), remote);
  }

  @Test
  void twoVersionsOfAFileAreNeverMixed() {
    StorageContract.twoVersionsAreNeverMixed(reach(), remote, folder);
  }

  @Test
  void errorsNameTheLocation() {
    stele.execute(export("SELECT 1 AS v", "t.csv"));
    assertThat(stele.failure(export("SELECT 2 AS v", "t.csv"))).hasMessageContaining("in the way");
    assertThat(stele.rows("SELECT v FROM " + call("t.csv", properties()))).containsExactly("1");
    assertThat(stele.failure("SELECT * FROM " + call("none.csv", properties())))
        .hasMessageContainingAll(remote + "/none.csv", "does not exist");
  }

  private Storage reach() {
    return Storage.of(
        Pattern.compile("'([^']*)' = '([^']*)'")
            .matcher(properties())
            .results()
            .collect(Collectors.toMap(pair -> pair.group(1), pair -> pair.group(2))));
  }

  @Test
  void keepsBackups() {
    String place = "'%s' PROPERTIES (%s)".formatted(remote, properties().substring(1));
    stele.execute(
        "CREATE DATABASE kept",
        "CREATE TABLE kept.t AS SELECT 7 AS k",
        "BACKUP SNAPSHOT kept.one TO " + place,
        "INSERT INTO kept.t VALUES (8)",
        "BACKUP SNAPSHOT kept.two TO " + place,
        "RESTORE SNAPSHOT back.two FROM " + place);
    assertThat(stele.rows("SELECT sum(k) FROM back.t")).containsExactly("15");
  }
}
