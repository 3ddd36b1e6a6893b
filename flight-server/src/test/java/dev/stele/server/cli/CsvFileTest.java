package dev.stele.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.DataFolders;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads files into a table of text columns, where no conversion would catch a misreading. */
class CsvFileTest {
  private static final String ROWS = "id,name\n1,\"a,b\"\n2,c\n";

  @TempDir static Path folder;
  private static Database database;

  @BeforeAll
  static void open() throws IOException {
    database = EmbeddedDatabase.open(DataFolders.of(folder.resolve("data")), "root", "");
    execute("CREATE DATABASE d");
  }

  @AfterAll
  static void close() {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ROWS,
        "1,\"a,b\"\n2,c",
        "\uFEFF\"ID\";\"Name\"\r\n1;a,b\r\n\r\n2;c\r\n;\r\n",
        " name \tid\na,b\t1\nc\t2\n",
        "1;a,b\n2;c\n",
        "id, name\n1, \"a,b\"\n  \n2, c\n",
        "more;id;name\nx;1;a,b\ny;2;c\n",
        "1|a,b|\n2|c|\n",
        "id;name;\r\n1;a,b;\r\n2;c;\r\n",
        "id,name\r1,\"a,b\"\r2,c\r"
      })
  void readsTheSameRowsHoweverTheyWereSaved(String text) throws IOException {
    assertThat(load(Files.writeString(folder.resolve("f.csv"), text))).isEqualTo(ROWS);
  }

  static Stream<List<String>> doubtfulFiles() {
    return Stream.of(
        List.of("1;2,5\n3;4,5\n", "may be separated by ',' or by ';'"),
        List.of("id,nmae\n1,a\n", "d.t has no column 'nmae'"),
        List.of("id,id\n1,a\n", "names a column twice"),
        List.of("Sales,\nid,name\n1,a\n", "--skip-lines"),
        List.of("1;a;b\n", "Expected 2 fields separated by ';' on line 1, but found 3"),
        List.of("1,\"a\n2,b\n", "line 1 opens a quote that is never closed"));
  }

  @ParameterizedTest
  @MethodSource("doubtfulFiles")
  void refusesToGuess(List<String> textAndMessage) throws IOException {
    Path file = Files.writeString(folder.resolve("f.csv"), textAndMessage.get(0));

    assertThatThrownBy(() -> load(file))
        .isInstanceOf(SteleException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(textAndMessage.get(1));
    assertThat(execute("SELECT * FROM d.t")).isEqualTo("id,name\n");
  }

  @Test
  void readsGzipAndAHeaderOfFewerColumns() throws IOException {
    Path file = folder.resolve("f.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("name\nx\n".getBytes(StandardCharsets.UTF_8));
    }

    assertThat(load(file)).isEqualTo("id,name\n\\N,x\n");
  }

  @Test
  void takesOnlyTheChosenColumns() throws IOException {
    Path file = folder.resolve("f.csv");

    assertThat(load(Files.writeString(file, "id,name\n1,x\n"), "name"))
        .isEqualTo("id,name\n\\N,x\n");
    assertThat(load(Files.writeString(file, "x,1\n"), "name", "id")).isEqualTo("id,name\n1,x\n");
    assertThatThrownBy(() -> load(Files.writeString(file, "id\n1\n"), "name"))
        .hasMessageContaining("lacks one of the --columns");
  }

  @Test
  void readsArraysAsTheShellAndOthersWriteThem() throws IOException {
    String printed = "id,tags\n1,\"[\"\"a, b\"\", null]\"\n2,[]\n3,\\N\n";
    Path file = folder.resolve("f.csv");
    String columns = "id INT, tags ARRAY<STRING>";

    for (String text : List.of(printed, "id\ttags\r\n1\t['a, b', NULL]\r\n2\t[ ]\r\n3\t\r\n")) {
      assertThat(loadInto(columns, Files.writeString(file, text))).isEqualTo(printed);
    }
    assertThatThrownBy(() -> loadInto(columns, Files.writeString(file, "1,[a]\n2,[b\n")))
        .hasMessageContaining("line 2, column 'tags'")
        .hasMessageContaining("expected ']'");
  }

  @Test
  void readsJsonAndBitmaps() throws IOException {
    String columns = "id INT, j JSON, b BITMAP";
    Path file =
        Files.writeString(
            folder.resolve("f.csv"), "1,\"{\"\"a\"\": 1}\",\"9,3\"\n2,,\n3,null,\\N\n");

    assertThat(loadInto(columns, file))
        .isEqualTo("id,j,b\n1,\"{\"\"a\"\":1}\",\"3,9\"\n2,\\N,\"\"\n3,null,\\N\n");
    assertThatThrownBy(() -> loadInto(columns, Files.writeString(file, "1,[],1\n2,[1 2],1\n")))
        .hasMessageContainingAll("line 2, column 'j'", "byte 4");
  }

  private static String load(Path path, String... chosen) throws IOException {
    return loadInto("id VARCHAR(9), name STRING", path, chosen);
  }

  private static String loadInto(String definitions, Path path, String... chosen)
      throws IOException {
    execute("DROP TABLE IF EXISTS d.t");
    execute("CREATE TABLE d.t (" + definitions + ")");
    TableDescriptor table = database.table(TableName.internal("d", "t"));
    List<ColumnDescriptor> columns =
        chosen.length == 0
            ? table.columns()
            : Stream.of(chosen).map(name -> table.findColumn(name).orElseThrow()).toList();
    LayoutFinder finder =
        new LayoutFinder(table, columns, new LayoutFinder.Hints(null, true, true, 0));
    try (CsvFiles file =
        new CsvFiles(new TextFiles(List.of(path.toString()), null), finder, null)) {
      database.load(table, null, file.columns(), file);
    }
    return execute("SELECT * FROM d.t ORDER BY id");
  }

  private static String execute(String sql) throws IOException {
    StringWriter out = new StringWriter();
    database.execute(sql, new CsvPrinter(out));
    return out.toString();
  }
}
