package dev.stele.server.cli;

import dev.stele.api.error.SteleException;
import dev.stele.engine.sql.parse.Script;
import dev.stele.engine.sql.parse.Secrets;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Prompts for statements on a terminal, with editing, history and completion. */
final class Shell {
  private static final Pattern QUIT = Pattern.compile("(?i)\\s*(quit|exit|\\\\q)\\s*;?\\s*");

  private static final List<String> KEYWORDS =
      List.of(
          """
          ALTER ANALYZE AND BETWEEN BUCKETS CASE CATALOG COLUMNS CREATE DATABASE DATABASES DELETE
          DESCRIBE DISTINCT DISTRIBUTED DROP DUPLICATE EXISTS EXPLAIN FROM GRANT GROUP HAVING HELP
          INSERT INTO JOIN LEFT LIKE LIMIT MATERIALIZED NULL ORDER PARTITION PROCESSLIST PROPERTIES
          REVOKE ROUTINE SELECT SHOW SWITCH TABLE TABLES TRUNCATE UNION UNIQUE UPDATE USE VALUES VIEW
          WHERE WITH\
          """
              .split("\\s+", -1));

  private static final String NAMES =
      """
      SELECT schema_name FROM information_schema.schemata
      UNION SELECT table_name FROM information_schema.tables WHERE table_schema = database()
      UNION SELECT column_name FROM information_schema.columns WHERE table_schema = database()
      LIMIT 10000
      """;

  private final Database database;
  private final Runner runner;

  /** Asked for at the first Tab after each statement. */
  private @Nullable List<String> names;

  /** Runs a script, and prints its results. */
  interface Runner {
    void run(List<Script.Statement> statements) throws IOException;
  }

  Shell(Database database, Runner runner) {
    this.database = database;
    this.runner = runner;
  }

  /** Returns at quit or Ctrl-D. Ctrl-C drops what is being typed, or cancels what is running. */
  void converse() throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      LineReader reader = reader(terminal);
      terminal.handle(Terminal.Signal.INT, _ -> database.cancel());
      System.err.println("End each statement with a semicolon. HELP; lists them, and quit leaves.");
      for (String typed = read(reader); !QUIT.matcher(typed).matches(); typed = read(reader)) {
        runTimed(Script.split(typed));
      }
    }
  }

  private String read(LineReader reader) {
    try {
      return reader.readLine("stele> ");
    } catch (UserInterruptException _) {
      return "";
    } catch (EndOfFileException _) {
      return "quit";
    }
  }

  private void runTimed(List<Script.Statement> statements) throws IOException {
    long start = System.nanoTime();
    names = null;
    try {
      runner.run(statements);
      if (!statements.isEmpty()) {
        System.err.printf("Done in %.3f s%n%n", (System.nanoTime() - start) / 1e9);
      }
    } catch (SteleException e) {
      Main.report(e);
    }
  }

  private LineReader reader(Terminal terminal) {
    return LineReaderBuilder.builder()
        .terminal(terminal)
        .parser(new Statements())
        .history(new SecretlessHistory())
        .completer((_, _, candidates) -> complete(candidates))
        .variable(
            LineReader.HISTORY_FILE, Path.of(System.getProperty("user.home"), ".stele_history"))
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    -> ")
        .option(LineReader.Option.CASE_INSENSITIVE, true)
        .option(LineReader.Option.INSERT_TAB, true)
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
        .build();
  }

  private void complete(List<Candidate> candidates) {
    if (names == null) {
      names = fetchNames();
    }
    Stream.concat(KEYWORDS.stream(), names.stream()).map(Candidate::new).forEach(candidates::add);
  }

  /** Only plain ones, which need no quotes and can do nothing to a terminal. */
  private List<String> fetchNames() {
    StringWriter text = new StringWriter();
    try {
      var _ = database.execute(NAMES, new CsvPrinter(text));
    } catch (IOException | SteleException _) {
      // The next statement will show what is wrong.
      return List.of();
    }
    return text.toString().lines().skip(1).filter(name -> name.matches("(?U)\\w+")).toList();
  }

  /** Takes more lines until a statement has ended, and cuts words at anything but a name. */
  private static final class Statements extends DefaultParser {
    Statements() {
      setEscapeChars(null);
    }

    @Override
    public ParsedLine parse(String text, int cursor, Parser.ParseContext context) {
      if (context == Parser.ParseContext.ACCEPT_LINE
          && !QUIT.matcher(text).matches()
          && !Script.isComplete(text)) {
        throw new EOFError(-1, -1, "The statement has not ended");
      }
      return super.parse(text, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence text, int position) {
      return !Character.isJavaIdentifierPart(text.charAt(position));
    }
  }

  /** Leaves out a statement that has a password or a property. */
  private static final class SecretlessHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String text) {
      if (Secrets.hideIn(text).equals(text)) {
        super.add(time, text);
      }
    }
  }
}
