package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
  private static ServerProcess server;
  private static Sql sql;

  @TempDir Path folder;

  private record Outcome(int exitCode, String out, String err) {}

  @BeforeAll
  static void start() {
    server = ServerProcess.start();
    sql = new Sql(server);
    sql.execute("CREATE DATABASE d");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void printsOnlyResultsAndStopsAtTheFirstFailure() throws IOException {
    write("stdin", "\uFEFFSELECT 'é;' AS s, 12 AS n;\r\n\r\nSELECT nope;\r\nCREATE DATABASE late;");

    assertThat(run("sql", "--url", server.jdbcUrl(), "--format", "csv"))
        .isEqualTo(
            new Outcome(
                1,
                "s,n\né;,12\n",
                "Error: standard input, statement on line 3: Unknown column 'nope' (line 1, column 8)\n"));
    assertThat(sql.rows("SHOW DATABASES")).doesNotContain("late");
  }

  @Test
  void loadsAllFilesOrNoneAndEachLabelOnce() throws IOException {
    sql.execute("CREATE TABLE d.t (id INT, s STRING)");
    write("a.csv", "s;ID\r\n\"x;y\";1\r\n;\r\n");
    write("b.tsv", "2\tz\n");
    write("bad.csv", "id,s\n3,c\nfour,d\n");

    Outcome failed = load("a.csv", "bad.csv");
    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err()).contains("bad.csv: At line 3, column 'id'", "four");
    assertThat(sql.rows("SELECT * FROM d.t")).isEmpty();

    assertThat(load("a.csv", "b.tsv"))
        .isEqualTo(
            new Outcome(
                0,
                "Loaded 2 rows into d.t under label files\n",
                "Warning: a.csv: skipped 1 row with nothing but separators\n"));
    Outcome repeated = load("b.tsv");
    assertThat(repeated.exitCode()).isEqualTo(3);
    assertThat(repeated.err()).contains("Label [files] has already been used", "skipped");
    assertThat(sql.rows("SELECT * FROM d.t ORDER BY id")).containsExactly("1|x;y", "2|z");
  }

  @Test
  void createsTheTableThatFilesNeed() throws IOException {
    String text =
        """
        Sales\r
        Id;Größe;Zip;Day;Seen;Paid;Note\r
        1;1.5;007;31.01.99;1.2.27 18:05;true;\r
        2;;10115;1.2.27;;FALSE;\r
        """;
    Files.writeString(folder.resolve("a.csv"), text, Charset.forName("windows-1252"));
    String[] command = {
      "load",
      "--url",
      server.address(),
      "--table=made.t",
      "--create",
      "a.csv",
      "--encoding=windows-1252",
      "--date-format=d.M.yy[ HH:mm]",
      "--skip-lines=1"
    };
    assertThat(run(Arrays.copyOf(command, command.length - 1)).err()).contains("--skip-lines");

    assertThat(run(command).out())
        .contains("`Id` BIGINT", "`Größe` DECIMAL(18,1)", "`Zip` STRING", "`Day` DATE NULL")
        .contains("`Seen` DATETIME(6)", "`Paid` BOOLEAN", "`Note` STRING", "Loaded 2 rows");
    assertThat(sql.rows("SELECT Id, Zip, `Day`, hour(Seen) FROM made.t ORDER BY 1"))
        .containsExactly("1|007|1999-01-31|18", "2|10115|2027-02-01|NULL");

    write("a.csv", "Sales\nid,day\n3,31.02.27\n");
    assertThat(run(command).err()).contains("line 3, column 'Day': '31.02.27' is no date");
  }

  @Test
  void embeddedLoadReadsBackWhatEmbeddedSqlWrote() throws IOException {
    String schema = "CREATE DATABASE e; CREATE TABLE e.t (id INT, s STRING); USE e";
    write(
        "rows.sql",
        "SELECT 1 AS id, 'é \"a\",\nb' AS s UNION ALL SELECT 2, NULL"
            + " UNION ALL SELECT 3, '\\\\N' UNION ALL SELECT NULL, ''");
    write("t.csv", run("sql", "--data=db", "--format=csv", "-e", schema, "-f", "rows.sql").out());

    assertThat(run("load", "--data=db", "--table=e.t", "t.csv").exitCode()).isZero();
    assertThat(run("sql", "--data=db", "--format=json", "-e", "SELECT * FROM e.t ORDER BY id"))
        .isEqualTo(
            new Outcome(
                0,
                """
                [
                {"id":null,"s":""},
                {"id":1,"s":"é \\"a\\",\\nb"},
                {"id":2,"s":null},
                {"id":3,"s":"\\\\N"}
                ]
                """,
                ""));
  }

  @Test
  void refusesMistakenOptions() throws IOException {
    Outcome unitless = run("sql", "--data", "db", "--memory", "8");
    assertThat(unitless.exitCode()).isEqualTo(2);
    assertThat(unitless.err()).contains("--memory must be at least");

    Outcome busy = run("sql", "--data", server.dataFolder().toString(), "-e", "SELECT 1");
    assertThat(busy.exitCode()).isEqualTo(1);
    assertThat(busy.err()).contains(server.dataFolder().toString());
  }

  @Test
  void serverTakesItsPasswordFromAFileAndStopsQuietly() throws IOException {
    write("password", "s3cret:é\n");
    List<String> options = List.of("--password-file", folder.resolve("password").toString());
    try (ServerProcess guarded =
        ServerProcess.start(folder.resolve("db"), Launcher.QUICK_START, options)) {
      HttpApi anonymous = guarded.http();
      HttpApi root = new HttpApi(anonymous.server(), "root", "s3cret:é");
      String path = "/api/none/get_load_state?label=a";

      assertThat(anonymous.send(anonymous.request(path)).statusCode()).isEqualTo(401);
      assertThat(root.send(root.request(path)).body()).contains("Unknown database");
      assertThat(
              run(
                      "sql",
                      "--url",
                      guarded.address(),
                      "--password-file=password",
                      "-e",
                      "SELECT 7 AS n")
                  .out())
          .isEqualTo("+---+\n| n |\n+---+\n| 7 |\n+---+\n");
      guarded.stop();
      assertThat(guarded.warnings()).isEmpty();
    }
  }

  private Outcome load(String... files) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("load", "--url", server.address(), "--table=d.t", "--label=files"));
    arguments.addAll(List.of(files));
    return run(arguments.toArray(String[]::new));
  }

  /** Runs through a symbolic link, from another folder, in an ASCII locale. */
  private Outcome run(String... arguments) throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), Launcher.script());
    if (!Files.exists(folder.resolve("stdin"))) {
      write("stdin", "");
    }
    ProcessBuilder command = Launcher.command(Launcher.QUICK_START, List.of(arguments));
    command.command().set(0, link.toString());
    command.environment().put("LC_ALL", "C");
    Process process =
        command
            .directory(folder.toFile())
            .redirectInput(folder.resolve("stdin").toFile())
            .redirectOutput(folder.resolve("stdout").toFile())
            .redirectError(folder.resolve("stderr").toFile())
            .start();
    try {
      return new Outcome(
          process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue(),
          Files.readString(folder.resolve("stdout")),
          Files.readString(folder.resolve("stderr")));
    } finally {
      process.destroyForcibly();
      Files.delete(link);
    }
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
